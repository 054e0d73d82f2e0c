"""Checking that this computer can run Voxlens."""
