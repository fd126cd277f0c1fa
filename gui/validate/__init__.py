"""The Validate page: a frozen model on new cohorts, and the remedies if it has drifted."""
