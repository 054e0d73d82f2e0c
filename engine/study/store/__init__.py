"""A study on disk: a folder with one SQLite database, its audio and its cache."""
