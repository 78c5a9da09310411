from delta.tables import DeltaTable

__all__ = ["DeltaTable"]
