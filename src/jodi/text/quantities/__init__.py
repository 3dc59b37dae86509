"""Numbers, their units and closed sets of words such as months: reading them, and comparing two sentences."""
