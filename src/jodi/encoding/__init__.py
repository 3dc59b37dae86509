"""Sentence and token embeddings."""
