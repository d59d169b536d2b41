"""Forms of dependency lists, bans, owners and named paths beyond the shared cases."""

import pytest

from driftmap.core.rules.rule import bans_of
from support import snapshot_of, unconfirmed_bans

CONTRACT = "src/pay/AGENTS.md"
FILES = {
    "src/pay/api.ts": "import '../db/ledger';\nimport '../log/write';\nimport '../settings';\nimport 'redis';\n",
    "src/pay/cards/visa.ts": "",
    "src/db/ledger.ts": "",
    "src/db/index.ts": "",
    "src/log/write.ts": "",
    "src/ui/money.ts": "",
    "src/redis/pool.ts": "",
    "src/settings.ts": "",
    "packages/kit/package.json": '{"name": "@shop/kit"}',
    "package.json": '{"name": "shop"}',
    "docs/intro.md": "",
    ".gitignore": "*.local.ts\n",
}
RULES = snapshot_of(FILES).rules


@pytest.fixture(scope="module")
def read():
    declared = snapshot_of(FILES).declared
    return lambda text, path=CONTRACT: declared.read(path, text)


def gone_paths(text):
    findings = snapshot_of(FILES | {CONTRACT: text}).findings
    return [finding for finding in findings if finding.code in ("ACC010", "ACC011", "ACC070")]


@pytest.mark.parametrize(
    ("text", "targets", "complete"),
    [
        ("## Dependencies\n1. src/db\n2. src/log", ["src/db", "src/log"], True),
        ("Dependencies\n---\n* [x] **src/db/**\n* _src/log_", ["src/db", "src/log"], True),
        ("## Dependencies\n- db\n- log — audit trail", ["src/db", "src/log"], True),
        ("Depends on: db, log", ["src/db", "src/log"], True),
        ("Owner: pay-team\nDepends on: `src/db`\nUsed by: `src/ui`", ["src/db"], True),
        ("## Dependencies\n- **Internal**: `src/db`\n- **External**: `ui`", ["src/db"], True),
        ("## Dependencies\n### Storage\n- `src/db`\n### Consumers\n- `src/ui`", ["src/db"], True),
        ("## Dependencies\n- `@shop/kit/button`\n- `@other/kit`\n- `next/router`", ["packages/kit"], True),
        ("## Dependencies\n- `../db/ledger.js`\n- `@/log/write`", ["src/db", "src/log"], True),
        ("## Dependencies\n- `src/settings.ts`", ["src/settings.ts"], True),
        ("## Dependencies\n- Uses `src/db` for rows and `src/log` for the trail", ["src/db", "src/log"], True),
        ("## Dependencies\n- `src/db`\n- `src/ui` depends on this module", ["src/db"], True),
        ("## Dependencies\n- `src/db`\n- `src/ui` — must not be imported", ["src/db"], True),
        ("## Dependencies\n- May import from `src/db` or `src/ui`", ["src/db"], True),
        ("## Dependencies\n- `src/db` <!-- and `src/ui` -->\n<!--\n- `src/log`\n-->", ["src/db"], True),
        ("## Dependencies\n- Imports from: `src/db`\n- Exports to: `src/log`", ["src/db"], True),
        ("## Dependencies\n- `src/db`\n### Incoming\n- `src/ui`", ["src/db"], True),
        ("## Dependencies\n- `src/db`\n\nModules that import this one:\n- `src/ui`", ["src/db"], True),
        ("## Dependencies\n- `src/db`\n- `src/ui` — NOT a dependency\n- `src/redis` → this", ["src/db"], True),
        ("## Dependencies\n| A | B |\n|-|-|\n| `src/db` | outbound |\n| `src/ui` | inbound |", ["src/db"], True),
        ("## Dependencies\n| Used by | Why |\n|-|-|\n| `src/ui` | totals |", [], False),
        ("## Dependencies\n| A | Depends on |\n|-|-|\n| `src/ui` | `src/log` |\n| pay | `src/db` |", ["src/db"], True),
        ("## Dependencies\n- `src/db`\n- The shared logger in `log/`", ["src/db", "src/log"], True),
        ("## Dependencies\n- `src/db`\n- Events are written out through `log/`", ["src/db", "src/log"], True),
        ("## Dependencies\n- `src/db`\n- External API client: `log/`", ["src/db", "src/log"], True),
        ("## Dependencies\n- `src/db`\n- `log/` — must not be used in new code", ["src/db", "src/log"], True),
        ("## Dependencies\n- `src/db`\n- The shared widgets in `ui/`\n- Formerly `log/`", ["src/db"], True),
        ("# Pay\n## Submodules\n### parser\nDependencies: none", [], False),
        ("# Pay\n## cards\nDependencies: none", [], False),
        ("# Pay\n## Architecture\nDependencies: none", [], True),
        ("## Dependencies\nNone.", [], True),
        ("**Internal dependencies:** none", [], True),
        ("## Dependencies\nNo external dependencies.", [], False),
        ("## Dependencies\n### External\nNone.", [], False),
        ("## Dependencies\n- `redis`\n- `zod`", [], False),
        ("## Dependencies\n- `ui`\n- `zod`", [], False),
        ("## Dependencies\nSee `package.json`.", [], False),
        ("# Pay\n## `cards/`\nDepends on: `src/db`", [], False),
        ("This package depends on `src/db` and `src/log`.", ["src/db", "src/log"], False),
        ("`src/ui` is the front. It depends on `src/db`.", [], False),
    ],
)
def test_dependencies(read, text, targets, complete):
    contract = read(text)
    assert [dependency.target for dependency in contract.dependencies] == targets
    assert (contract.list_line is not None) == complete
    assert gone_paths(text) == []


def test_a_declaration_has_the_line_and_condition_of_its_first_entry(read):
    contract = read(
        "# Pay\n\n## Dependencies\n\n- src/db/ — needs atomic\n  transfers\n- `../db`\n"
        "- `src/log` (audit), `src/ui` (money format)\n\n| Why | Path |\n|-|-|\n| Pooling | `src/redis/` |\n"
    )
    assert contract.list_line == 3
    assert [
        (dependency.target, dependency.provenance.line, dependency.condition) for dependency in contract.dependencies
    ] == [
        ("src/db", 5, "needs atomic transfers"),
        ("src/log", 8, "audit"),
        ("src/ui", 8, "money format"),
        ("src/redis", 12, "Pooling"),
    ]


def test_of_several_places_the_imported_one_wins():
    files = {"a/b/AGENTS.md": "Dependencies: `lib/`", "a/lib/x.ts": "", "lib/y.ts": ""}
    assert snapshot_of(files).declared.dependencies[0].target == "a/lib"
    assert snapshot_of(files | {"a/b/m.ts": "import '../../lib/y'"}).declared.dependencies[0].target == "lib"


@pytest.mark.parametrize(
    ("text", "path", "bans"),
    [
        ("Must not import `src/ui/`, `src/db/` or `src/log/`.", CONTRACT, ["pay>ui", "pay>db", "pay>log"]),
        ("**IMPORTANT**: do NOT import anything from `src/ui`", CONTRACT, ["pay>ui"]),
        ("This module is pure and must not depend on `src/ui`.", CONTRACT, ["pay>ui"]),
        ("Pay must never import the `src/ui` package, because it is slow.", CONTRACT, ["pay>ui"]),
        ("## Forbidden imports\n- `src/ui` — view code\n- `src/db`", CONTRACT, ["pay>ui", "pay>db"]),
        ("This package must not:\n- import `src/ui`\n- edit `src/db`", CONTRACT, ["pay>ui"]),
        ("- ❌ Import from `src/ui`\n- ❌ Don't import `src/db`", CONTRACT, ["pay>ui", "pay>db"]),
        ("- No imports from `src/ui`", CONTRACT, ["pay>ui"]),
        ("Importing `src/ui` is forbidden.", CONTRACT, ["pay>ui"]),
        ("`src/ui` must not be imported here.", CONTRACT, ["pay>ui"]),
        ("Never import `src/ui`. If you need a format, copy it.", CONTRACT, ["pay>ui"]),
        ("Never import `src/db/ledger.ts`.", CONTRACT, ["pay>db/ledger.ts"]),
        ("`cards/` must not import `src/db`.", CONTRACT, ["pay/cards>db"]),
        ("## Layers\n`src/db/` and `src/log/` must not import `src/ui/`.", "AGENTS.md", ["db>ui", "log>ui"]),
        ("Never import `src/ui` from `src/db`.", "AGENTS.md", ["db>ui"]),
        ("`src/ui` must not be imported by `src/db`.", "AGENTS.md", ["db>ui"]),
        ("Nothing in `src/db` may import `src/ui`.", "AGENTS.md", ["db>ui"]),
        ("# Shop\n## Constraints\n- Must not import `src/ui/`", "AGENTS.md", [".>ui"]),
        ("Never import `format` from `src/ui`.", CONTRACT, []),
        ("Never import `lodash`.", CONTRACT, []),
        ("Must not import `ui/*.ts`.", CONTRACT, ["pay>ui/*.ts"]),
        ("# Till\nNever import `src/ui`.", CONTRACT, ["pay>ui"]),
        ("# Till\n## Pay module\nNever import `src/ui`.", CONTRACT, ["pay>ui"]),
        ("# Till\n## Architecture\n### Key rules (enforced)\nNever import `src/ui`.", CONTRACT, ["pay>ui"]),
        ("## Constraints\nKeep these in mind:\n- Never import `src/ui`", CONTRACT, ["pay>ui"]),
    ],
)
def test_clear_bans(read, text, path, bans):
    contract = read(text, path)
    assert [f"{ban.source}>{ban.target}".replace("src/", "") for ban in bans_of(RULES.read(contract))] == bans
    assert unconfirmed_bans(RULES.read(contract)) == []


@pytest.mark.parametrize(
    ("text", "path", "rule", "doubt"),
    [
        ("Never import `src/ui`, except for types.", CONTRACT, "pay>ui", "exception"),
        ("Never import `src/ui`. Type imports are fine.", CONTRACT, "pay>ui", "exception"),
        ("- Never import `src/ui`\n  - Exception: the receipt", CONTRACT, "pay>ui", "exception"),
        ("Do not import `src/ui` at module level.", CONTRACT, "pay>ui", "narrow"),
        ("Handlers must not import `src/db`.", CONTRACT, "pay>db", "which code"),
        ("`src/db` must not import `src/ui`.", CONTRACT, "db>ui", "outside"),
        ("Never import `src/db` directly; use `src/db/index.ts`.", CONTRACT, "pay>db", "way in"),
        ("Must not depend on react, vue or ui.", CONTRACT, "pay>ui", "plain word"),
        ("- `cards/` — card logic. Never import `src/ui`.", CONTRACT, "pay/cards>ui", "follows"),
        ("# Shop\n## Frontend\n- Never import `src/db`", "AGENTS.md", ".>db", "no subject"),
        ("## Testing\n- Never import `src/db`; use the fake.", CONTRACT, "pay>db", "no subject"),
        ("# Pay\n## Migrations\n### Rules\nDo not import `src/db`.", CONTRACT, "pay>db", "no subject"),
        ("# Pay\n## For consumers\nDo not import `src/db`.", CONTRACT, "pay>db", "no subject"),
        ("# Pay\nIn scripts:\n- Do not import `src/db`.", CONTRACT, "pay>db", "no subject"),
        ("# Pay\n## Future work\n- This module must not import `src/db`", CONTRACT, "pay>db", "future"),
        ("# Pay\n## Old rules (no longer apply)\n- Must not import `src/db`", CONTRACT, "pay>db", "past"),
        ("Do not import `src/db`; only `api.ts` may.", CONTRACT, "pay>db", "exception"),
        ("## Dependencies\n- `src/ui` — forbidden, except for types", CONTRACT, "pay>ui", "exception"),
        ("## Dependencies\nAvoid:\n- `src/ui`", CONTRACT, "pay>ui", "advises"),
    ],
)
def test_unclear_bans_are_read_and_not_enforced(read, text, path, rule, doubt):
    contract = read(text, path)
    [(source, target, found)] = unconfirmed_bans(RULES.read(contract))
    assert f"{source}>{target}".replace("src/", "") == rule
    assert doubt in found
    assert bans_of(RULES.read(contract)) == []


@pytest.mark.parametrize(
    ("text", "owners"),
    [
        ("**Owner:** @shop/pay, @shop/risk", ["@shop/pay", "@shop/risk"]),
        ("- OWNER : Payments Team (on call)", ["Payments Team"]),
        ("Maintainers: [@shop/pay](https://example.org) and pay@example.org", ["@shop/pay", "pay@example.org"]),
        ("Maintained by the payments team.", ["payments team"]),
        ("## Ownership\n- @shop/pay\n- Refund rules", ["@shop/pay"]),
        ("Owner: TBD", []),
        ("This directory is maintained by hand.", []),
        ("## Fields\n- owner: account id", []),
        ("# Pay\n## Model\n- Owner: `User`", []),
        ("# Pay\n## Entities\n### Card\nOwner: `User`", []),
        ("# Data model\n- Owner: Payments", ["Payments"]),
    ],
)
def test_owners(read, text, owners):
    assert [owner.name for owner in read(text).owners] == owners


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Dependencies\n- `../fraud/`", [("ACC010", "error", "src/fraud", "../fraud/")]),
        ("## Dependencies\n- `../../../other/`", [("ACC011", "warning", "../other", "../../../other/")]),
        ("## Dependencies\n- src/DB/", [("ACC010", "error", "src/DB", "src/DB/")]),
        ("[Guide](../../docs/gone.md#top)", [("ACC070", "warning", "docs/gone.md", "../../docs/gone.md#top")]),
        ("- `cards/`\n  - `visa.ts`\n  - `amex.ts` — b", [("ACC070", "warning", "src/pay/cards/amex.ts", "amex.ts")]),
        ("Read `docs/Intro.md`.", [("ACC070", "info", "docs/Intro.md", "docs/Intro.md")]),
        ("Read `docs/a.md`.\n\n- `docs/a.md` — again", [("ACC070", "warning", "docs/a.md", "docs/a.md")]),
        ("- `api.ts` — routes\n- `refunds.ts` — not implemented", []),
        ("- `api.ts` — routes\n- `keys.local.ts` — secrets", []),
        ("- ❌ `src/ui/Button.ts` (needs its own folder)", []),
        ("Never import `src/gui/`.", [("ACC070", "info", "src/gui", "src/gui/")]),
        ("## Generated files\n- `src/db/client.ts`", []),
        ("- `api.ts`\n- `response.body` — the payload\n- `/v1/pay` — a route", []),
        ("[Site](https://example.org/a.md), [top](#top), [mail](mailto:a@example.org)", []),
    ],
)
def test_missing_paths(text, expected):
    assert [(f.code, f.severity, f.target, f.provenance.detail) for f in gone_paths(text)] == expected


def test_wrong_letter_case_is_named_as_the_cause():
    assert "differs from src/db in letter case" in gone_paths("Dependencies: src/DB/")[0].message


def test_the_named_paths_are_those_that_exist(read):
    contract = read("See [it](../../docs/intro.md) and `api.ts:3`.\nThe `db` word, `@shop/kit`, `docs/intro.md`.")
    assert [(named.target, named.provenance.line) for named in contract.named_paths] == [
        ("docs/intro.md", 1),
        ("src/pay/api.ts", 1),
        ("packages/kit", 2),
    ]


def test_a_go_symbol_stands_for_its_package():
    snapshot = snapshot_of({"AGENTS.md": "Settings come from `internal/config.Load`.", "internal/config/a.go": ""})
    assert [named.target for named in snapshot.declared.contracts["AGENTS.md"].named_paths] == ["internal/config"]
    assert snapshot.findings == []


def test_a_gone_path_that_is_the_subject_of_a_bullet_is_a_warning():
    text = "- `src/db/` speaks SQL\n- `src/emails/` sends mail\n- `backlog.md` is our tracker\n"
    findings = snapshot_of({"AGENTS.md": text, "src/db/rows.py": ""}).findings
    assert [(finding.code, finding.severity, finding.target) for finding in findings] == [
        ("ACC070", "warning", "src/emails")
    ]


def test_a_word_for_the_other_folders_and_a_branch_name_are_no_paths():
    text = "- **service.ts** - the client\n- **subdirectories/** - one a resource\n- Branch naming: `api/short-topic`\n"
    assert snapshot_of({"api/AGENTS.md": text, "api/service.ts": ""}).findings == []


@pytest.mark.parametrize(
    "text",
    [
        "- `src/db`\n### Not allowed\n- `log/`",
        "- `src/db`\n- Forbidden:\n  - `log/` — too slow",
        "- ✅ `src/db`\n- ❌ `log/`",
        "- `src/db`\n- `log/` — forbidden",
        "- `src/db`\n- `log/` (must not be imported)",
        "Allowed: `src/db`\nForbidden: `log/`",
        "| Module | Allowed |\n|-|-|\n| `src/db` | yes |\n| `log/` | no |",
        "| Module | Allowed |\n|-|-|\n| `src/db` | ✅ |\n| `log/` | ❌ |",
        "| Module | Status |\n|-|-|\n| `src/db` | fine |\n| `log/` | Forbidden |",
        "| Allowed | Forbidden |\n|-|-|\n| `src/db` | |\n| | `log/` |",
    ],
)
def test_a_forbidden_entry_in_a_dependency_list_is_a_ban(read, text):
    contract = read(f"# Pay\n## Dependencies\n{text}")
    assert [dependency.target for dependency in contract.dependencies] == ["src/db"]
    assert [(ban.source, ban.target) for ban in bans_of(RULES.read(contract))] == [("src/pay", "src/log")]


def test_a_path_in_a_library_that_the_code_includes_is_not_missing():
    files = {
        "a/AGENTS.md": "## Dependencies\n- `b/`\n- `google/protobuf/`\n- `boost/asio.hpp`\n",
        "a/a.hpp": '#include "../b/x.h"\n#include <boost/asio.hpp>\n#include <google/protobuf/any.h>',
        "b/x.h": "",
    }
    assert snapshot_of(files).findings == []


@pytest.mark.parametrize(
    ("others", "gone"),
    [("", "fraud"), ("- `src/db/`", "fraud"), ("- `db/`", "src/fraud"), ("- `cards/`", "src/pay/fraud")],
)
def test_a_gone_dependency_is_read_like_the_other_entries(others, gone):
    assert [finding.target for finding in gone_paths(f"## Dependencies\n- `fraud/`\n{others}")] == [gone]
