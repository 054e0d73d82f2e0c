"""Published corpora, read from the folders that their holders receive."""
