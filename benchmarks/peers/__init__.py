"""Other tools beside Voxlens, on the same input and cores. `make bench` runs it."""
