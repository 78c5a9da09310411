"""What makes this interpreter a notebook: the cell runner, `dbutils`, `display` and the line to the engine."""
