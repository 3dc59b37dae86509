"""Run a judgement over files: the pipeline behind `score`, `filter` and `predict`."""
