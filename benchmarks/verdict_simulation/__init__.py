"""Simulated cohorts with known truths, against which the verdict and the intervals are checked."""
