"""Hinglish: romanised Hindi, and code-mixed sentences made from parallel ones."""
