"""Checks, the built-in scorer, and filtering."""
