"""The heads beyond the linear one, and what they share."""
