"""Does the jobs of jobs.json with the official Python SDK.

The SDK checks each reply against the protocol and the tool's output schema.

    python python.py legacy|modern URL|COMMAND...
"""

import asyncio
import json
import os
import re
import sys
from pathlib import Path

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


def at(value, path):
    for key in path.split("."):
        value = value[int(key) if isinstance(value, list) else key]
    return value


async def perform(client, step):
    if "prompt" in step:
        return (await client.get_prompt(step["prompt"], step["arguments"])).model_dump(mode="json")
    if "resource" in step:
        return (await client.read_resource(step["resource"])).model_dump(mode="json")
    if "file" in step:
        with Path(os.environ["WORKS"], step["file"]).open("a", encoding="utf-8") as file:
            return file.write(step["append"])
    result = await client.call_tool(step["tool"], step["arguments"])
    body = result.structured_content.get("result", result.structured_content)
    assert result.is_error == ("error" in body)
    return body.get("data", body)


async def main(era, command, *args):
    if command.startswith("http:"):
        headers = {"Authorization": f"Bearer {os.environ['INKDEX_TOKEN']}"}
        http = httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60)
        server = streamable_http_client(command, http_client=http)
    else:
        server = StdioServerParameters(command=command, args=list(args), env=dict(os.environ))
    jobs = json.loads(Path(__file__).with_name("jobs.json").read_text("utf-8"))["jobs"]
    steps = [step for job in jobs.values() for step in job]

    async with Client(server, mode="auto" if era == "modern" else "legacy") as client:
        assert (client.protocol_version >= "2026-07-28") == (era == "modern")
        listed = {tool.name for tool in (await client.list_tools()).tools}
        assert listed == {step["tool"] for step in steps if "tool" in step}
        kept = {}
        for written in steps:
            step = json.loads(re.sub(r'"\$(\w+)"', lambda name: json.dumps(kept[name[1]]), json.dumps(written)))
            reply = await perform(client, step)
            shown = json.dumps(reply, ensure_ascii=False)
            assert all(at(reply, path) == value for path, value in step.get("is", {}).items()), (step, shown)
            assert all(text in shown for text in step.get("has", [])), (step, shown)
            assert not any(text in shown for text in step.get("lacks", [])), (step, shown)
            kept.update({name: at(reply, path) for name, path in step.get("keep", {}).items()})


asyncio.run(main(*sys.argv[1:]))
