"""Testing recipes, models and anyone's scores on a cohort, against its confounds."""
