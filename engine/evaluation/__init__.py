"""How good a set of risks is, and what acting on them costs."""
