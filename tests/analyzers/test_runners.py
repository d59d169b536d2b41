import json
import os
import sys
from pathlib import Path

import pytest

from layouts import LAYOUTS, run_commands
from support import impact, snapshot_of, write


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_a_layout_gets_the_commands_that_its_runner_was_seen_to_obey(layout):
    found = impact(snapshot_of(layout.files), [layout.change])
    assert sorted(command.from_root for command in found.commands) == sorted(layout.commands)
    assert sorted(test.path for test in found.runs.without_command) == layout.unrun


@pytest.mark.parametrize("layout", [one for one in LAYOUTS if one.runner in ("pytest", "unittest")], ids=str)
def test_the_commands_run_just_the_listed_tests(layout, tmp_path):
    found = impact(snapshot_of(layout.files), [layout.change])
    environment = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    commands = [command.from_root for command in found.commands]
    ran, failures = run_commands(write(tmp_path / "project", layout.files), commands, environment)
    assert (ran, failures) == (set(found.affected_tests) - set(layout.unrun), [])


def script(line, **others):
    return {"package.json": json.dumps({"scripts": {"test": line} | others})}


PY, JS = "def test_it(): ...\n", "it('runs', () => {})\n"
NODE = "import { it } from 'node:test'\n" + JS
UV = {"uv.lock": "", "pyproject.toml": "[project.optional-dependencies]\ntests = ['pytest>=8']\n"}
FAILSAFE = """<project><build><plugins>
<plugin><artifactId>maven-failsafe-plugin</artifactId></plugin></plugins></build></project>"""
COMPUTED = {"vitest.config.js": "export default { ...shared }"}


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (UV | {"test_a.py": PY}, "uv run --extra tests pytest test_a.py"),
        (UV | {"demo/pyproject.toml": "", "demo/test_a.py": PY}, "(cd demo && pytest test_a.py)"),
        ({"tests/requirements.txt": "", "tests/test_a.py": PY}, "pytest tests/test_a.py"),
        ({"manage.py": "import django", "cases.py": "", "tests.py": "from cases import Pots"}, "python manage.py test"),
        (script("ava") | {"a.test.js": JS}, "npm test"),
        (script("jest --watch --shard 1/2") | {"-a.test.js": JS}, "npx jest --runTestsByPath ./-a.test.js"),
        (script("cd web && c8 jest") | {"web/a.test.js": JS}, "(cd web && npx c8 jest --runTestsByPath a.test.js)"),
        (script("jest $FLAGS src") | {"src/a.test.js": JS}, "npm test"),
        (script("tsc && mocha test/dist/*.test.js") | {"test/a.test.ts": JS}, "npm test"),
        (script("npm run build && c8 node --test") | {"src/a_test.ts": NODE}, "npm test"),
        (script("node --test", pretest="tsc") | {"src/a.test.ts": NODE}, "npm test"),
        (script("tsc && node --import tsx --test") | {"a.test.ts": NODE}, "npm test -- a.test.ts"),
        (script("vitest run --typecheck") | {"a.test-d.ts": ""}, "npm test -- a.test-d.ts"),
        (
            script("vitest run", **{"test:live": "vitest run -c live.js"})
            | COMPUTED
            | {"live.js": "export default {}", "a.test.js": JS},
            "npm test -- --passWithNoTests=false a.test.js",
        ),
        (
            script("vitest run", **{"test:db": "vitest run -c db.js"})
            | COMPUTED
            | {"db.js": "export default { test: { include: ['db/**'] } }", "db/a.test.js": JS},
            "npm run test:db -- db/a.test.js",
        ),
        (
            {"pom.xml": FAILSAFE, "src/test/java/AIT.java": "class AIT {}"},
            "mvn verify -Dtest=None -Dsurefire.failIfNoSpecifiedTests=false -Dit.test=AIT",
        ),
        (
            {"settings.gradle": "", "gradlew": "", "m/build.gradle": "", "m/src/test/kotlin/A.kt": "class BTest"},
            "./gradlew -p m test --tests BTest",
        ),
    ],
)
def test_a_changed_test_gets_its_projects_command(files, command):
    assert [one.from_root for one in impact(snapshot_of(files), [list(files)[-1]]).commands] == [command]


def test_a_helper_that_only_seems_to_call_tests_is_not_listed():
    helper = "require('../kiln')\n// test('it')\nexports.listen = (it) => it.socket.on('close')\n"
    files = script("jest") | {
        "kiln.js": "",
        "__tests__/listen.js": helper,
        "__tests__/a.js": "require('./listen')\n" + JS,
    }
    assert impact(snapshot_of(files), ["kiln.js"]).affected_tests == ["__tests__/a.js"]


def test_a_config_that_cannot_be_read_is_remarked_on():
    found = impact(snapshot_of(COMPUTED | {"a.test.js": JS}), ["a.test.js"])
    assert found.runs.remarks == ["driftmap cannot tell from vitest.config.js whether each of these tests is run."]
