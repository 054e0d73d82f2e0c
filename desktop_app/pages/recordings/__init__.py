"""The editor: looking at, playing, annotating and scoring one recording."""
