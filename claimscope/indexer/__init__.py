"""Readers and the ingest pipeline."""
