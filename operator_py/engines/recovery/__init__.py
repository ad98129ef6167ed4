"""What backups, restores and the binlog archive need of an engine, behind the `Toolkit` protocol."""

from operator_py.engines.recovery.mariadb import MariaDBToolkit
from operator_py.engines.recovery.mysql import MySQLToolkit
from operator_py.engines.recovery.toolkit import Toolkit

TOOLKITS: dict[str, Toolkit] = {"MySQL": MySQLToolkit(), "MariaDB": MariaDBToolkit()}
"""By the name of their kind."""

__all__ = ["TOOLKITS", "Toolkit"]
