"""Mappings, and query bodies as plain dicts for any Elasticsearch client."""

from claimscope.es_mappings.filters import filter_query
from claimscope.es_mappings.index_bodies import index_body
from claimscope.es_mappings.queries import element_query, knn_query, tdv_query

__all__ = ["element_query", "filter_query", "index_body", "knn_query", "tdv_query"]
