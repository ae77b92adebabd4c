"""An MCP server whose tools only read. Results are lean, as they fill a model's context."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any, Literal

from pydantic import Field

import claimscope
from claimscope.errors import ClaimscopeError, MissingExtraError
from claimscope.records import Claim, DateField, Evidence, Filters, Hit, Query
from claimscope.search_api.exports import wording
from claimscope.search_api.index import Index

try:
    from mcp.server import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.types import ToolAnnotations
except ModuleNotFoundError as error:
    raise MissingExtraError("The MCP server", "mcp") from error

MAX_HITS = 50
PAGE_CHARACTERS = 8_000
NOVEL_TERMS = 5
Text = Annotated[str | None, Field(description="A claim, or a description of an invention.")]
Number = Annotated[str | None, Field(description="Or a patent's number; sets the cut-off too.")]
Before = Annotated[str | None, Field(description="Only art dated before this day, YYYY-MM-DD.")]
Boolean = Annotated[str | None, Field(description="A filter, such as: cool* NEAR5 plate")]


class Tools:
    def __init__(self, index: Index) -> None:
        self.index = index

    def search(
        self,
        text: Text = None,
        patent: Number = None,
        claim: int | None = None,
        before: Before = None,
        date_field: DateField = "publication",
        boolean: Boolean = None,
        k: Annotated[int, Field(ge=1, le=MAX_HITS)] = 10,
    ) -> str:
        """Find prior art. Each hit has a strength from 0 to 1 for each element of the claim, and
        below 0.5 is a gap. Use `chart` for the quotes."""
        filters = Filters(boolean=boolean)
        hits = self.index.search(
            Query(text, patent, claim, before=before, date_field=date_field, filters=filters, k=k)
        )
        return _json(
            elements=[cell.element for hit in hits[:1] for cell in hit.evidence],
            hits=[_about(hit) | {"strengths": list(map(_strength, hit.evidence))} for hit in hits],
        )

    def chart(
        self,
        text: Text = None,
        patent: Number = None,
        claim: int | None = None,
        before: Before = None,
        date_field: DateField = "publication",
        references: Annotated[Sequence[str], Field(max_length=10)] = (),
    ) -> str:
        """Chart a claim against references, or the top three hits: a verbatim quote and its place
        for each element, and the combinations that cover the claim best."""
        query = Query(text, patent, claim, before=before, date_field=date_field, k=3)
        chart = self.index.chart(query, references)
        return _json(
            notice=wording.NOTICE,
            cutoff=chart.log.cutoff,
            elements=[element.text for element in chart.elements],
            references=[
                _about(hit) | {"evidence": list(map(_quote, hit.evidence))}
                for hit in chart.references
            ],
            combinations=[
                f"{names}; gaps: {gaps}" for names, _, gaps in wording.combinations(chart)
            ],
        )

    def get(
        self,
        number: str,
        section: Literal["summary", "claims", "description"] = "summary",
        offset: Annotated[int, Field(ge=0)] = 0,
    ) -> str:
        """Read a patent. Claims and description come in pages: pass `next_offset` as `offset`."""
        patent = self.index.get(number)
        if section == "summary":
            unwanted = {"description": None, "paragraph_numbers": None, "claims": None}
            cited = [citation.publication_number for citation in patent.citations]
            return _json(**asdict(patent) | unwanted | {"citations": cited})
        lines = patent.claims
        if section == "description":
            # Some sources leave the printed number in the text.
            counted = (
                "" if line.startswith("[") else f"paragraph {place}"
                for place, line in enumerate(patent.description, 1)
            )
            places = patent.paragraph_numbers or counted
            pairs = zip(places, patent.description, strict=True)
            lines = [f"[{place}] {line}" if place else line for place, line in pairs]
        text, end = "\n".join(lines), offset + PAGE_CHARACTERS
        return _json(text=text[offset:end], next_offset=end if end < len(text) else None)

    def analyze(self, text: str) -> str:
        """Split claims into elements with requirement levels, and name their likely novelty."""
        return _json(claims=list(map(_outline, claimscope.analyze(text).claims)))


class _Server(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        # The SDK ignores unknown arguments, and a misspelt one may be a cut-off.
        known = {tool.name: tool.input_schema["properties"] for tool in await self.list_tools()}
        if name in known and (unknown := arguments.keys() - known[name].keys()):
            raise ToolError(f"{name} takes {', '.join(known[name])}; not {', '.join(unknown)}.")
        try:
            return await super().call_tool(name, arguments, context)
        except ToolError as error:
            # The SDK withholds the message of any error but its own.
            if isinstance(error.__cause__, ClaimscopeError):
                raise ToolError(str(error.__cause__)) from None
            raise


def create_server(location: str) -> MCPServer:
    server = _Server(
        "claimscope",
        instructions="Patent prior-art search. Results are leads to read, not legal findings.",
        version=claimscope.__version__,
        log_level="WARNING",
    )
    tools = Tools(claimscope.open(location))
    reads_only = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    for tool in (tools.search, tools.get, tools.analyze, tools.chart):
        server.add_tool(tool, annotations=reads_only, structured_output=False)
    return server


def _json(**values: object) -> str:
    return json.dumps(_present(values), ensure_ascii=False, separators=(",", ":"))


def _present(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, "")}


def _about(hit: Hit) -> dict[str, Any]:
    names = ("publication_number", "title", "priority_date", "publication_date", "status", "note")
    return _present({name: getattr(hit, name) for name in names})


def _strength(evidence: Evidence) -> float:
    return float(wording.strength(evidence.score))


def _quote(evidence: Evidence) -> dict[str, object]:
    if wording.is_gap(evidence) or not evidence.passage:
        return {"strength": _strength(evidence), "gap": True}
    passage = evidence.passage
    return {"strength": _strength(evidence), "place": passage.place, "quote": passage.text}


def _outline(claim: Claim) -> dict[str, object]:
    return {
        "number": claim.number,
        "depends_on": claim.depends_on,
        "elements": [
            {"level": element.level, "text": claim.text[element.start : element.end]}
            for element in claim.elements
        ],
        "novelty": [novelty.term for novelty in claim.novelty[:NOVEL_TERMS]],
    }
