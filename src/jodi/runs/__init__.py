"""A saved run: its record, its folder and its model."""
