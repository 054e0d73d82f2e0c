"""Tables and the files that they come in, the study store, importing, and the cache."""
