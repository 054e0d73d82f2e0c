"""Scoring a stream against the speaker's own baseline."""
