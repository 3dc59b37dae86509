"""The page that `--report` writes, on which a person checks a sample of a job and corrects it."""
