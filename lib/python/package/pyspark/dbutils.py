from _lab.dbutils import DBUtils

__all__ = ["DBUtils"]
