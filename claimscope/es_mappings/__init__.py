"""Mappings and query bodies."""
