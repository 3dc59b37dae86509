"""A label for one text, or for two."""
