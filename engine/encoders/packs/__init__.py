"""Model packs: encoders and transcribers in one file, for a machine with no network."""
