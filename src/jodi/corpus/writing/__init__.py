"""Write rows back, in any format, to files that appear only when they are complete."""
