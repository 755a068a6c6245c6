"""MLflow in and out. It is an index of DVC's outputs, and can always be rebuilt from them."""

import os

os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")  # read as MLflow is imported
