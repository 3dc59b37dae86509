"""Reading, writing, storing and splitting rows of any task. Nothing here imports torch."""
