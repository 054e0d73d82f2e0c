"""Recipes, heads and model files."""
