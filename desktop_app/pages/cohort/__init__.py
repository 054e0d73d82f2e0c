"""The Cohort page: who is in the study, and with which recordings."""
