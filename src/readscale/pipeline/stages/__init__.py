"""Each module or package here is the stage of dvc.yaml that has its name."""
