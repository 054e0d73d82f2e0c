"""The `voxlens` command."""
