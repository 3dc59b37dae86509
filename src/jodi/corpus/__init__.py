"""Reading, de-duplicating and splitting sentence pairs. Nothing here imports torch."""
