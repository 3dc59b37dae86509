"""Word vectors, the mapping between two languages' vectors, and lexicons."""
