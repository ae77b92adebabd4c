"""Dictionary readers, and the recipes for Term Definition Vectors and morphology."""
