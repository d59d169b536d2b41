from concurrent.futures import ThreadPoolExecutor
from functools import partial

import bpe_openai
import pytest

from driftmap.core.questions.search import SearchRequest, ask_search
from driftmap.core.questions.slices.answer import ask_slice
from driftmap.core.questions.slices.model import SliceRequest
from driftmap.workspace import index, slicer, tokens
from driftmap.workspace.scan import scan_directory
from driftmap.workspace.slicer import Slicer
from support import commit, run, snapshot_of, write

KEY = "-----BEGIN OPENSSH " + "PRIVATE KEY-----"
PRIVATE = {
    "app/.env": "TOKEN=hunter2\n",
    "app/.ENV.local": "TOKEN=hunter2\n",
    "app/prod.env": "TOKEN=hunter2\n",
    "app/id_rsa": "token hunter2\n",
    "app/server.pem": "token hunter2\n",
    "app/account.json": f'{{"token": "{KEY}\\nhunter2"}}',
    "app/signing.py": f'def token(key="hunter2"): ...\n{"# padding" * 40_000}\nKEY = """{KEY}"""\n',
    "app/ignored.py": "def token(key='hunter2'): ...\n",
    "app/.acc-memory.md": "The token is hunter2.\n",
}
CREDENTIALS = """
    .pgpass .aws/credentials .aws/config .flaskenv prod.tfvars prod.auto.tfvars.json terraform.tfstate.backup
    secrets.yaml Secrets.YML db-secret.yaml secrets.prod.toml credentials.json client_secret_1.json service-account.json
    .kube/config .docker/config.json .my.cnf .htpasswd _netrc .s3cfg .vault-token
"""
PRIVATE |= {f"app/{name}": "token hunter2\n" for name in CREDENTIALS.split()}
LINKS = {
    "app/settings.txt": ".env",
    "app/alias.py": "ignored.py",
    "app/AGENTS.md": ".env",
    "app/cfg.txt": "../.git/hint",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("private")
    public = {
        "app/main.py": "from app import signing\n\ndef token(): ...\n",
        ".gitignore": "ignored.py\n.acc-memory.md\n",
    }
    commit(root, public | PRIVATE)
    write(root, {".git/info/exclude": "mine.md\n", "app/mine.md": "token hunter2\n", ".git/hint": "token hunter2"})
    for link, target in LINKS.items():
        (root / link).symlink_to(target)
    return root


@pytest.mark.parametrize(
    "arguments",
    [
        ("slice", "app", "--task", "token", "--budget", "200000", "--inferred"),
        ("slice", "app/main.py", "--pin", "app"),
        ("search", "token"),
        ("skeleton",),
    ],
)
def test_private_files_never_appear(root, arguments):
    outcome = run(root, *arguments, "--json")
    shown = str(outcome.result)
    assert "hunter2" not in shown
    assert [path for path in (*PRIVATE, *LINKS, "app/mine.md") if path in shown] == []
    assert "app/main.py" in shown or arguments == ("skeleton",)


@pytest.mark.parametrize("path", [*PRIVATE, *LINKS, "app/mine.md"])
def test_asking_for_a_private_file_is_refused(root, path):
    for arguments in ((path,), ("--pin", path)):
        status, out, err = run(root, "slice", *arguments)
        assert (status, out) == (2, "") and path in err


def test_a_link_to_an_ordinary_file_is_read(tmp_path):
    write(tmp_path, {"CLAUDE.md": "Use tabs.\n", "a.py": "x = 1\n"})
    (tmp_path / "AGENTS.md").symlink_to("CLAUDE.md")
    assert "Use tabs." in ask_slice(Slicer(scan_directory(tmp_path)), SliceRequest(("a.py",))).text


def test_a_later_slicer_indexes_only_what_changed_and_answers_as_a_new_one(monkeypatch):
    before = {f"m{n}.py": f"def apple_{n}(): ...\n" for n in range(5)} | {"gone.py": "pear = 1\n"}
    after = {path: text for path, text in before.items() if path != "gone.py"} | {"m1.py": "def pear(): ...\n"}
    first = Slicer(snapshot_of(before))
    ask_slice(first, SliceRequest(task="apple pear"))
    split = []
    with monkeypatch.context() as patch:
        patch.setattr(index, "separated", lambda text, real=index.separated: split.append(text) or real(text))
        second = Slicer(snapshot_of(after), Slicer(snapshot_of(before), first))
        second.prepare()
    assert split == ["m1.py", "def pear(): ...\n"]
    asked = SliceRequest(task="apple pear", budget=150)
    assert ask_slice(second, asked) == ask_slice(Slicer(snapshot_of(after)), asked)
    assert [hit.path for hit in ask_search(second, SearchRequest("pear")).hits] == ["m1.py"]
    assert [hit.path for hit in ask_search(first, SearchRequest("pear")).hits] == ["gone.py"]


def test_a_later_slicer_sees_an_edit_to_a_file_that_it_would_not_read_again(tmp_path, monkeypatch):
    monkeypatch.setattr(slicer, "_SETTLED_NS", 0)
    first = Slicer(scan_directory(write(tmp_path, {"a.py": "apple = 1\n", "b.py": "apple = 2\n"})))
    first.prepare()
    second = Slicer(scan_directory(write(tmp_path, {"a.py": "pear = 1\n"})), first)
    assert [[hit.path for hit in ask_search(second, SearchRequest(word)).hits] for word in ("pear", "apple")] == [
        ["a.py"],
        ["b.py"],
    ]


def test_threads_share_a_slicer():
    files = {f"m{n}.py": f"import m{n + 1}\n\ndef apple_{n}(): ...\n" for n in range(20)}
    requests = [SliceRequest((f"m{n}.py",), f"apple {n}", 500) for n in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(partial(ask_slice, Slicer(snapshot_of(files))), requests))
    assert together == list(map(partial(ask_slice, Slicer(snapshot_of(files))), requests))


def test_any_text_is_counted_as_the_packages_public_encoder_counts_it():
    text = "def f(x):\n    return [x]  \n\n  \n// café 返金\n\t}\n/x <|endoftext|>\n```\n"
    once = len(bpe_openai.get_encoding("o200k_base").encode_ordinary(text))
    assert tokens.count_tokens(text) == once
    assert tokens.count_tokens(text * 20_000) == once * 20_000
    assert tokens.count_tokens("a\udc80") == tokens.count_tokens("a?")


@pytest.mark.parametrize(
    "name", ["secrets.py", "credentials.ts", "secretary.json", "secrets.md", "main.tf", "aws/config"]
)
def test_code_and_prose_about_secrets_are_quoted(name):
    assert Slicer(snapshot_of({name: "token"})).reader.text(name) == "token"
