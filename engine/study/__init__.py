"""Cohort tables and the embedding cache."""
