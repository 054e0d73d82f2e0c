"""Testing a recipe on a cohort, against its confounds."""
