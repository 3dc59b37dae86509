"""Devices, precision, batching and model loading."""
