"""Why a model says what it says: each predictor's effect, and the points card."""
