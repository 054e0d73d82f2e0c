"""Planning a cohort before the first recording."""
