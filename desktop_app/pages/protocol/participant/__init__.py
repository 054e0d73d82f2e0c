"""What the participant sees. Nothing here is ever given a score."""
