"""Running a protocol with participants, and what follows from its visits."""
