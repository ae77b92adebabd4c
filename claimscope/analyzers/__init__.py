"""Text to structure: claims, elements, terms, novelty and vectors."""
