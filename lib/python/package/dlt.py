"""The older name of `pyspark.pipelines`."""

from pyspark.pipelines import __getattr__ as __getattr__
