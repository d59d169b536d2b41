"""Talking to an MCP server as a client does."""

import re

import anyio
from mcp import Client


def converse(server, conversation):
    async def main():
        async with Client(server) as client:

            async def ask(tool, *, fails=False, **arguments):
                answer = await client.call_tool(tool, arguments)
                (block,) = answer.content
                assert answer.is_error == fails, block.text
                return block.text

            await conversation(client, ask)

    anyio.run(main)


async def every_page(ask, tool, **arguments):
    """Follow an answer's last line for as long as it names a further page."""
    pages = [await ask(tool, **arguments)]
    while more := re.match(r"Page \d+ of \d+\. Add page=(\d+) ", pages[-1].rpartition("\n")[2]):
        pages.append(await ask(tool, **arguments, page=int(more[1])))
    return pages
