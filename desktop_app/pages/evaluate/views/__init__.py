"""The tabs of a result, a file each."""
