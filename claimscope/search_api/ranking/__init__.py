"""Scores candidates: signals, and the learned weights that combine them."""
