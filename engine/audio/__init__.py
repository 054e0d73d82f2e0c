"""Decoding, resampling, level and quality."""
