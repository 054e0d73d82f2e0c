"""What the pages share and remember."""
