"""Decoders, and what a file's own bytes say of whether it is whole."""
