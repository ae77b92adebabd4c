"""The store on an Elasticsearch cluster."""

from claimscope.stores.elastic.documents import bulk_lines
from claimscope.stores.elastic.store import ElasticStore

__all__ = ["ElasticStore", "bulk_lines"]
