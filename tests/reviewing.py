"""A small repository with a sentence that only a reader can catch, and proposals about it."""

import json

from support import run

FILES = {
    "db/AGENTS.md": "Holds the ledger in `ROWS`.\n",
    "db/ledger.py": "ROWS = []\n",
    "pay/AGENTS.md": "# Pay\n\nCharges are never retried.\n",
    "pay/api.py": "from db import ledger\nRETRIES = 3\n",
    "ui/AGENTS.md": "Draws to a `WIDTH` of 1.\n",
    "ui/view.py": "WIDTH = 1\n",
}


def quoting(path, quote=None):
    return [{"path": path} if quote is None else {"path": path, "quote": quote}]


RETRIED = {
    "path": "pay/AGENTS.md",
    "line": 3,
    "old": "never retried",
    "new": "tried 3 times",
    "why": "It [/retries].",
    "evidence": quoting("pay/api.py", "RETRIES = 3"),
}


def propose_text(root, text, *options):
    """Run `propose` on a reply that is kept outside the repository."""
    file = root.with_name("reply.txt")
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return run(root, "propose", file, *options)


def propose(root, *proposals, **envelope):
    return propose_text(root, json.dumps(envelope | {"proposals": proposals}), "--json").result


def proposals_in(root):
    return [one for one in run(root, "discover", "--json").result["suggestions"] if one["kind"] == "review"]
