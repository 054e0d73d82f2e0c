"""Recipes, the starter model, templates and icons that ship with Voxlens."""

from pathlib import Path

RESOURCES = Path(__file__).parent
