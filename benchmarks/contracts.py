"""CPU time to read one contract at the size limit, for ordinary text and for text made to be slow."""

import time

from driftmap.core.documents.citations import find_citations
from driftmap.core.repository.history import Basis
from driftmap.core.repository.memory import MemorySource
from driftmap.core.repository.source import DOCUMENT_LIMIT
from driftmap.workspace.scan import scan

OPENINGS = ("## Dependencies\n\n", "## Dependencies\n\n- ", "Must not import ", "Owner: ")
UNITS = (
    "The ledger in `src/db/rows.ts` keeps each transfer, and the log keeps a trail of every one of them.\n\n",
    "- `src/db/` — rows\n",
    "- `src/gone{}/` — rows\n",
    "Never import `src/db`. ",
    "Depends on `src/db`. ",
    "| `a{}.ts` | b |\n|-|-|\n",
    "`src/db`, ",
    "`src/db` (",
    *("[", "[a](", "[CODE:", "[a][", "`", "`` `", "<!--", "~~", "*", "(", " ", "a", "a/", "a.", "a:", "1. ", "> "),
    *("a: b\n", "# a\n", "not ", "a, "),
)


def main() -> None:
    declared = scan(MemorySource({"src/db/rows.ts": "", "src/pay/api.ts": ""}), Basis()).declared
    for unit in UNITS:
        body = "".join(unit.format(number) for number in range(DOCUMENT_LIMIT // len(unit)))[:DOCUMENT_LIMIT]
        worst = 0.0
        for opening in OPENINGS:
            start = time.process_time()
            declared.read("src/pay/AGENTS.md", opening + body + "x")
            find_citations(opening + body + "x")
            worst = max(worst, time.process_time() - start)
        print(f"{worst:6.2f} s  {unit[:40]!r}", flush=True)


if __name__ == "__main__":
    main()
