"""Protocols: what a participant is asked to do, in which order, and what they see meanwhile."""
