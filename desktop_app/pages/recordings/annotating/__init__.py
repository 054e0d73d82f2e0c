"""Seeing and changing the open recording's tiers."""
