"""What a model can be trained to do. Each task is a folder here and a line in `registry`."""
