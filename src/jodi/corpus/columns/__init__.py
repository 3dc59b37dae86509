"""What a table's header and columns hold: names, texts and languages."""
