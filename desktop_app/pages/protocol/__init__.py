"""Running a protocol with one participant after another."""
