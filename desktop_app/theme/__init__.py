"""Light and dark appearance."""
