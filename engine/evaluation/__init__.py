"""Splits, metrics and intervals, with speakers as the unit."""
