"""Small dumps, written after the manner of several tools. Each fills the table `fruit` with `ROWS`.

Each is a list of parts, and a file that ends after a part is inside no statement, transaction or lock.
"""

ROWS = [(1, "a;\n"), (20, "it's")]

_TABLE = "CREATE TABLE `fruit` (\n  `id` int NOT NULL PRIMARY KEY,\n  `name` text\n) ENGINE=InnoDB;"
_FIRST, _SECOND = r"(1, 'a;\n')", "(20, 'it''s')"
_INSERT = f"INSERT INTO `fruit` (`id`, `name`) VALUES\n{_FIRST},\n{_SECOND};"
_TRIGGER = "CREATE TRIGGER `same` BEFORE UPDATE ON `fruit` FOR EACH ROW BEGIN\n  SET NEW.id = OLD.id;\nEND"
_MODE = '-- phpMyAdmin SQL Dump\n\nSET SQL_MODE = "NO_AUTO_VALUE_ON_ZERO";'
_TRANSACTION = f"""
START TRANSACTION;
SET time_zone = "+00:00";
{_TABLE}

--
-- Dumping data for table `fruit`
--

{_INSERT}
DELIMITER $$
{_TRIGGER}
$$
DELIMITER ;
ALTER TABLE `fruit`
  ADD KEY (`name`(5));
COMMIT;"""
_FOOTER = "\n/*!40101 SET CHARACTER_SET_CLIENT=utf8mb4 */;"

STYLES = {
    "phpMyAdmin 4": [_MODE, "\nSET AUTOCOMMIT = 0;", _TRANSACTION, _FOOTER],
    "phpMyAdmin 5": [_MODE, _TRANSACTION, _FOOTER],
    "Adminer": [
        "-- Adminer 4.8.1 MySQL 8.0 dump\n\nSET NAMES utf8;",
        f"\n{_TABLE}",
        f"\n\n{_INSERT}",
        f"\n\nDELIMITER ;;\n\n{_TRIGGER};;",
    ],
    "HeidiSQL": [
        "-- HeidiSQL Version: 12.8\r\n/*!40101 SET NAMES utf8 */;",
        f"\r\n{_TABLE}",
        "\r\n/*!40000 ALTER TABLE `fruit` DISABLE KEYS */;",
        f"\r\nINSERT INTO `fruit` (`id`, `name`) VALUES\r\n\t{_FIRST},\r\n\t{_SECOND};",
        f"\r\nDELIMITER //\r\n{_TRIGGER}//",
    ],
    "DBeaver": [
        _TABLE,
        f"\nINSERT INTO app.fruit (id,name) VALUES\n\t {_FIRST};",
        f"\nINSERT INTO app.fruit (id,name) VALUES\n\t {_SECOND};",
    ],
    "Sequel Ace": [
        f"# Sequel Ace SQL dump\n\n{_TABLE}",
        f"\n\nLOCK TABLES `fruit` WRITE;\n\n{_INSERT}\n\nUNLOCK TABLES;",
    ],
    "a person": [
        f"/* fruit */ {_TABLE}",
        " set autocommit=off;",
        f"\ninsert fruit values {_FIRST}, {_SECOND}, (3, '');\ndelete from fruit where id = 3; commit;",
    ],
}
