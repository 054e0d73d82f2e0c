"""Finished models: where they are kept, and the tests that their cards record."""
