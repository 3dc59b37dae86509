"""Fit the scorer's head to true pairs, against false ones made from them."""
