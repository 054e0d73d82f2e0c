"""What users ask of tiers: suggest, convert, compare raters and settle."""
