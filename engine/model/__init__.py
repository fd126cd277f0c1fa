"""The fitted model: its scores, its explanations and its file."""
