import asyncio
import json
import sys

from mcp import Client, StdioServerParameters

from claimscope.search_api.adapters import mcp
from tests.served import BEST_FAMILY, CLAIM


async def answer(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    text = result.content[0].text
    return text if result.is_error else json.loads(text)


def test_a_client_uses_every_tool_over_stdio(sample_location):
    arguments = ["-m", "claimscope", "mcp", "--index", sample_location]

    async def session():
        async with Client(StdioServerParameters(command=sys.executable, args=arguments)) as client:
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == ["search", "get", "analyze", "chart"]
            assert all(tool.annotations.read_only_hint for tool in tools)
            found = await answer(client, "search", text=CLAIM)
            assert found["hits"][0]["publication_number"] in BEST_FAMILY
            assert len(json.dumps(found)) < 4000
            chart = await answer(client, "chart", text=CLAIM, references=["XX1000005B1"])
            assert "ruptures" in chart["references"][0]["evidence"][-1]["quote"]
            assert (await answer(client, "get", number="XX1000005"))["filing_date"] == "2012-09-21"
            assert len((await answer(client, "analyze", text=CLAIM))["claims"][0]["elements"]) == 6
            assert "XX9" in await answer(client, "get", number="XX9")
            assert "not befor" in await answer(client, "search", text=CLAIM, befor="2001-01-01")

    asyncio.run(session())


def test_a_description_comes_whole_in_pages(sample_index, monkeypatch):
    monkeypatch.setattr(mcp, "PAGE_CHARACTERS", 300)
    text, offset = "", 0
    while offset is not None:
        page = json.loads(mcp.Tools(sample_index).get("XX1000001B2", "description", offset))
        text, offset = text + page["text"], page.get("next_offset")
    assert text.startswith("BACKGROUND\n[0001] Lithium")
    assert all(paragraph in text for paragraph in sample_index.get("XX1000001B2").description)
