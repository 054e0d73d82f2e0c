"""Tiers of labelled time, their edits, and agreement between raters."""
