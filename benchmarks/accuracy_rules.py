"""Hold the same rules against Django with driftmap and with import-linter, and compare what each finds.

python benchmarks/accuracy_rules.py
"""

import itertools
import json
import shutil
import sys
import tempfile
from pathlib import Path

from corpora import DJANGO, python_tools, run, wheel

IMPORT_LINTER = "import-linter==2.18"
PARTS = "apps conf contrib core db dispatch forms http middleware template templatetags urls utils views".split()  # noqa: SIM905
APPS = [f"contrib/{name}" for name in ("admin", "auth", "contenttypes", "flatpages", "messages", "sites")]
EXEMPT = {"ignore_imports": ["django.contrib.admin.tests -> django.**"]}
"""Tests are exempt from our rules, so import-linter is told to pass over the one test module that Django ships."""

# This runs in import-linter's own environment. It prints each contract's verdict and its direct imports.
ORACLE = """
import json, sys
from importlinter import configuration
from importlinter.application import use_cases

configuration.configure()
options = use_cases.read_user_options(sys.argv[1])
use_cases._register_built_in_contract_types()

def direct(value):
    if isinstance(value, dict):
        if "chain" in value:
            if len(value["chain"]) == 1:
                yield from direct(value["chain"][0])
        elif "importer" in value and "line_numbers" in value:
            yield from ((value["importer"], value["imported"], line) for line in value["line_numbers"])
        elif "upstream_module" in value:
            chains = (chain["chain"] if isinstance(chain, dict) else chain for chain in value["chains"])
            yield from (found for chain in chains if len(chain) == 1 for found in direct(chain[0]))
        else:
            yield from (found for inner in value.values() for found in direct(inner))
    elif isinstance(value, (list, tuple, set)):
        yield from (found for inner in value for found in direct(inner))
    elif hasattr(value, "illegal_links"):
        yield from direct(value.illegal_links)

report = use_cases.create_report(options, cache_dir=None)
checks = report.get_contracts_and_checks()
print(json.dumps({contract.name: [check.kept, sorted(set(direct(check.metadata)))] for contract, check in checks}))
"""


def rules():
    """Yield each rule as our table and as import-linter's. Its layers and independence always follow chains."""

    def both(names):
        return [f"django/{name}" for name in names], [module(f"django/{name}") for name in names]

    for start in range(len(PARTS) - 3):
        for order in (PARTS[start : start + 4], PARTS[start : start + 2][::-1]):
            ours, theirs = both(order)
            yield {"kind": "layers", "layers": ours, "indirect": True}, {"type": "layers", "layers": theirs}
    for order in itertools.permutations(APPS, 2):
        ours, theirs = both(order)
        yield {"kind": "layers", "layers": ours, "indirect": True}, {"type": "layers", "layers": theirs}
    for pair in itertools.combinations((*APPS, "apps", "dispatch", "forms", "middleware", "templatetags", "views"), 2):
        ours, theirs = both(pair)
        yield {"kind": "independent", "members": ours, "indirect": True}, {"type": "independence", "modules": theirs}
    for pair, is_indirect in itertools.product(
        itertools.permutations(("contrib", "db", "dispatch", "http", "utils"), 2), (False, True)
    ):
        ours, theirs = both(pair)
        forbidden = {
            "source_modules": theirs[:1],
            "forbidden_modules": theirs[1:],
            "allow_indirect_imports": not is_indirect,
        }
        yield (
            {"kind": "ban", "from": ours[0], "to": ours[1], "indirect": is_indirect},
            {"type": "forbidden", **forbidden},
        )
    for target in PARTS:
        ours, theirs = both([target, *(name for name in ("contrib", "core", "views") if name != target)])
        protected = {"protected_modules": theirs[:1], "allowed_importers": theirs[1:]}
        yield {"kind": "protected", "to": ours[0], "from": ours[1:]}, {"type": "protected", **protected}


def tables(header, rows):
    return "".join(
        f"\n[[{header}]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in row.items()) for row in rows
    )


def module(path):
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def main():
    pairs = list(rules())
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        shutil.copytree(wheel(DJANGO) / "django", root / "django")
        (root / ".driftmap").mkdir()
        (root / ".driftmap/config.toml").write_text(
            tables("rules", ({**ours, "reason": str(n)} for n, (ours, _) in enumerate(pairs)))
        )
        contracts = tables(
            "tool.importlinter.contracts", ({"name": str(n), **theirs, **EXEMPT} for n, (_, theirs) in enumerate(pairs))
        )
        (root / "linter.toml").write_text(f'[tool.importlinter]\nroot_package = "django"\n{contracts}')
        oracle = json.loads(run(python_tools(IMPORT_LINTER), "-c", ORACLE, "linter.toml", cwd=root).splitlines()[-1])
        answer = run(Path(sys.executable).with_name("driftmap"), "rules", "--json", "--root", root)
    totals, faults = {}, 0
    for rule in json.loads(answer)["result"]["rules"]:
        is_kept, direct = oracle[rule["provenance"]["detail"].rpartition(" ")[2]]
        ours = {
            (module(found["from"]), module(found["to"]), found["line"])
            for found in rule["violations"]
            if not found["chain"]
        }
        theirs = set(map(tuple, direct))
        agrees = (rule["status"] == "kept") == is_kept
        row = totals.setdefault(rule["kind"], [0] * 6)
        for column, number in enumerate((1, is_kept, agrees, len(theirs), len(ours), len(ours & theirs))):
            row[column] += number
        if not agrees or ours != theirs:
            faults += 1
            print(f"{rule['reading']}: {rule['status']}, only ours {ours - theirs}, only theirs {theirs - ours}")
    print("kind, rules, kept, same verdict, their direct imports, ours, in both")
    for kind, row in sorted(totals.items()):
        print(kind, *row, sep=", ")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
