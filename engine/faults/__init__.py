"""The log of unexpected errors, which holds nothing about participants or the user."""
