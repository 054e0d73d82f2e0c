"""The Voxlens window. It draws; the engine computes."""
