"""What tagging and classification share: labels, a linear baseline and blending with it."""
