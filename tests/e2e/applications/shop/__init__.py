"""A small Django project, on the database that the variables DB_* name."""
