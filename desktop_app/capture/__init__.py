"""A take from the microphone and its live score, for every page that records."""
