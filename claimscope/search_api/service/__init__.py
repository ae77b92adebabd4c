"""The HTTP service and the workbench that it serves."""

from claimscope.search_api.service.app import create_app

__all__ = ["create_app"]
