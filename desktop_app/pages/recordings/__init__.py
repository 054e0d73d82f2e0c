"""Looking at, playing and scoring one recording."""
