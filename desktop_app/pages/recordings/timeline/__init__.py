"""Sound and tiers drawn on one time axis."""
