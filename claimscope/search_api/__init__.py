"""Ranking, charts, the HTTP service and adapters."""
