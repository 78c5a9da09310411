"""The exceptions of Py4J, through which classic PySpark talks to Java."""
