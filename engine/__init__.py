"""Everything that Voxlens computes. Nothing here imports Qt."""
