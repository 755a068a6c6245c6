"""This package logs runs to MLflow, and reads them back.

MLflow is only an index of DVC's outputs, and can always be rebuilt from them.
"""

import os

TRACKING_URI = "MLFLOW_TRACKING_URI"
DATABASE, ARTIFACTS = "mlflow.db", "mlflow-artifacts"

os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")  # read as MLflow is imported
