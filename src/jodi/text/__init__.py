"""Rules about English and Indic text. Nothing here imports torch."""
