"""Finding speech, and cutting it into windows."""
