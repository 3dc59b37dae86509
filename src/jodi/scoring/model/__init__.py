"""The built-in scorer's model: a small head on a frozen encoder."""
