"""The boosting algorithm on plain arrays: binning, histograms, search, rules and loop."""
