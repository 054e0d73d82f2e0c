"""What users ask of a whole study: import, export, merge, relink and withdraw."""
