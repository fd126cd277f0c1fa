"""The Explain page: each predictor's effect, and the points card."""
