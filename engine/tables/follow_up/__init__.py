"""Outcomes with follow-up: the risk within a time, when patients are lost along the way."""
