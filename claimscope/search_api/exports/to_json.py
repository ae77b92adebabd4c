"""The Chart record, as the HTTP service gives it, with the notice."""

import json
from dataclasses import asdict

from claimscope.records import Chart
from claimscope.search_api.exports.wording import NOTICE


def render(chart: Chart) -> bytes:
    return (json.dumps(asdict(chart) | {"notice": NOTICE}, indent=1) + "\n").encode()
