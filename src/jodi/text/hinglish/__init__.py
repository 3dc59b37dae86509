"""The many spellings of romanised Hindi."""
