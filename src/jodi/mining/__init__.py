"""Find sentence pairs in unaligned text."""
