"""From files to embedded speech, through the cache. `analysis` is the way in."""
