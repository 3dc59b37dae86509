"""What a model is trained to do: its examples, head and metrics."""
