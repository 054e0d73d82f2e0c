"""The torch side of the neural heads. Import it only to fit or predict."""
