"""Runs the benchmark's cells on local PySpark: one JSON string in for each, one JSON line out."""

import contextlib
import io
import json
import os
import sys
import time

from pyspark.sql import SparkSession

os.environ.update(TZ="UTC", PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
SETTINGS = {
    "spark.master": "local[*]",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.memory": "4g",
    "spark.sql.session.timeZone": "UTC",
    # The default of 200 would slow Spark down on one machine.
    "spark.sql.shuffle.partitions": str(os.cpu_count()),
}

spark = SparkSession.builder.config(map=dict(SETTINGS)).getOrCreate()
spark.sparkContext.setLogLevel("OFF")
names = {"spark": spark}
for request in sys.stdin:
    started = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(json.loads(request), names)
    print(json.dumps({"milliseconds": (time.perf_counter() - started) * 1000, "text": printed.getvalue()}), flush=True)
