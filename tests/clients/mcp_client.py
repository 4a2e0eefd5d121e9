"""mcp_client.py BINARY ROOT: lists and calls every tool with the official client."""

import asyncio
import json
import sys
import tempfile
from pathlib import Path

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


async def main(binary, root, home):
    entry = "stale-index-lock"
    calls = {
        "search_pitfalls": ({"query": "Another git process seems to be running"}, "hits"),
        "explain_error": ({"output": "error: nobody has met this one"}, "verdict"),
        "propose_edit": ({"id": entry, "add_tags": ["locks"]}, "preview"),
        "get_pitfall": ({"id": entry}, "record"),
        "get_pitfalls": ({"ids": [entry]}, "entries"),
        "list_categories": ({}, "categories"),
        "describe_source": ({}, "entries"),
        "check_pitfall": ({"markdown": Path(root, f"pitfalls/git/{entry}.md").read_text(encoding="utf-8")}, "passes"),
        "submit_pitfall": (
            {"title": "A title that is long enough", "category": "git", "tags": ["git"], "symptoms": ["x"], "root_cause": "y", "fix": "z"},
            "preview",
        ),
        "confirm_pitfall": ({"id": entry}, "preview"),
        "refute_pitfall": ({"id": entry, "model_version": "git 3"}, "preview"),
        "report_friction": ({"report": json.loads(Path(root, "examples/breadcrumb.json").read_text())}, "preview"),
    }
    server = StdioServerParameters(command=binary, args=["--root", root, "mcp"], env={"HOME": home})
    async with stdio_client(server) as (read, write), ClientSession(read, write) as session:
        await session.initialize()
        assert {tool.name for tool in (await session.list_tools()).tools} == set(calls)
        for name, (arguments, key) in calls.items():
            result = await session.call_tool(name, arguments)
            assert not result.is_error and result.structured_content[key], (name, result)
        assert (await session.call_tool("get_pitfall", {"id": "nothing"})).is_error


# The server keeps a history in its home folder.
with tempfile.TemporaryDirectory() as scratch:
    asyncio.run(main(sys.argv[1], sys.argv[2], scratch))
