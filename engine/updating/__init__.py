"""A frozen model on new cohorts, and the remedies for one that has drifted."""
