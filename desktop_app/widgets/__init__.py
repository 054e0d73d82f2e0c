"""Parts that more than one page can use."""
