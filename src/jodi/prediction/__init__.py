"""`jodi predict`: every input row, with a run's answer."""
