"""Tiers of labelled time, their file formats, and agreement between raters."""
