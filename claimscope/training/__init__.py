"""A recipe for each model."""
