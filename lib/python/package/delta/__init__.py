from delta.tables import DeltaTable

__all__ = ["DeltaTable", "configure_spark_with_delta_pip"]


def configure_spark_with_delta_pip[Builder](spark_session_builder: Builder, extra_packages: object = None) -> Builder:
    """Delta is always there, as on Databricks."""
    return spark_session_builder
