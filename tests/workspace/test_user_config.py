import stat
import sys
from pathlib import Path

import pytest

from driftmap.core.errors import DriftmapError
from driftmap.workspace.reviewers.choice import load_reviewer
from driftmap.workspace.reviewers.endpoint import Endpoint
from driftmap.workspace.user_config import _platform_folder, config_path, read_preferences, review_config, save_theme
from support import write

LOOKS = 'theme = "light"\n[keys.queue]\na = "y"\n'
REVIEW = '[review]\nbase_url = "http://saved.invalid/v1"\nmodel = "m"\napi_key = "k"\n'
SAVED = Endpoint("http://saved.invalid/v1", "m", "k")
FOLDERS = {"darwin": "Library/Application Support/driftmap", "win32": "AppData/Local/driftmap"}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("BASE_URL", "MODEL", "API_KEY"):
        monkeypatch.delenv(f"DRIFTMAP_{name}", raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(params=FOLDERS)
def platform_config(request, home, monkeypatch):
    """The file in the platform's own folder for settings, with that platform feigned while it is looked for."""
    with monkeypatch.context() as feigned:
        feigned.setattr("platformdirs.user_config_path", lambda name, appauthor: home / "AppData/Local" / name)
        feigned.setattr(sys, "platform", request.param)
        folder = _platform_folder()
    monkeypatch.setattr("driftmap.workspace.user_config._platform_folder", lambda: folder)
    return write(home / FOLDERS[request.param], {"config.toml": REVIEW}) / "config.toml"


def test_one_file_holds_the_theme_the_keys_and_the_review(user_config):
    user_config.write_text(LOOKS + REVIEW)
    assert read_preferences() == (user_config, "light", {"queue": {"a": "y"}})
    assert load_reviewer(Path()) == SAVED


def test_a_mistake_in_one_part_does_not_stop_the_other(user_config):
    user_config.write_text(LOOKS + "[review]\nmodel = 3\n")
    assert read_preferences().theme == "light"
    user_config.write_text("theme = 3\n" + REVIEW)
    assert load_reviewer(Path()) == SAVED


@pytest.mark.parametrize("has_xdg", [True, False])
def test_a_review_in_the_platforms_folder_is_found_beside_the_theme(platform_config, monkeypatch, has_xdg):
    if not has_xdg:
        monkeypatch.delenv("XDG_CONFIG_HOME")
    assert load_reviewer(Path()) == SAVED
    write(config_path().parent, {"config.toml": LOOKS})
    save_theme(read_preferences().path, "dark")
    assert read_preferences()[1:] == ("dark", {"queue": {"a": "y"}})
    assert (load_reviewer(Path()), review_config().path) == (SAVED, platform_config)
    assert platform_config.read_text() == REVIEW


def test_the_usual_review_wins_whole_and_takes_no_key_from_the_other(platform_config, user_config):
    user_config.write_text('[review]\nbase_url = "http://new.invalid"\nmodel = "n"\n')
    assert load_reviewer(Path()) == Endpoint("http://new.invalid", "n", "")


@pytest.mark.parametrize("value", ["", " ", ".", "repo"])
def test_a_relative_xdg_config_home_is_ignored(home, monkeypatch, value):
    monkeypatch.setenv("XDG_CONFIG_HOME", value)
    assert config_path() == home / ".config/driftmap/config.toml"


def test_a_relative_home_neither_reads_nor_writes_the_repository(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {".config/driftmap/config.toml": REVIEW}))
    monkeypatch.delenv("XDG_CONFIG_HOME")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, ".")
    assert review_config().settings == {}
    with pytest.raises(DriftmapError, match="no home directory"):
        save_theme(config_path(), "dark")
    assert Path(".config/driftmap/config.toml").read_text() == REVIEW


@pytest.mark.parametrize("value", ['"light"', "'light'", '"""light"""', "'''\nlight'''", '""', '"""li\\\n  ght"""'])
@pytest.mark.parametrize(
    "text",
    [
        "theme = @",
        "\ufeff# theme = 'x'\r\n\r\n\t'theme'=@  # \"Mine\"\r\n[review]\r\ntimeout = nan\r\n",
        'review.model = """\ntheme = "x"\n"""\ntheme = @\n[keys.app]\ntheme = "y"\n',
    ],
)
def test_saving_changes_only_the_value(user_config, text, value):
    user_config.write_bytes(text.replace("@", value).encode())
    save_theme(user_config, "dark")
    assert user_config.read_bytes() == text.replace("@", '"dark"').encode()


def test_a_missing_theme_becomes_the_first_line(user_config):
    rest = '# Mine.\r\n[keys.app]\r\ntheme = "y"'
    user_config.write_bytes(f"\ufeff{rest}".encode())
    save_theme(user_config, "dark")
    assert user_config.read_bytes() == f'\ufefftheme = "dark"\r\n{rest}'.encode()


def test_a_missing_config_is_made():
    save_theme(config_path(), "light")
    assert read_preferences().theme == "light"


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes and symlinks")
def test_saving_keeps_a_symlink_and_the_mode(user_config, tmp_path):
    real = write(tmp_path / "dotfiles", {"mine.toml": LOOKS}) / "mine.toml"
    real.chmod(0o600)
    user_config.symlink_to(real)
    save_theme(user_config, "dark")
    assert user_config.is_symlink() and real.read_text() == LOOKS.replace("light", "dark")
    assert stat.S_IMODE(real.stat().st_mode) == 0o600
    assert list(real.parent.iterdir()) == [real]


@pytest.mark.parametrize(
    ("data", "mode", "cause"),
    [
        (LOOKS.encode(), 0o400, "read-only"),
        (b'theme = "light"\n[keys', 0o600, "Expected"),
        (b'"\\u0074heme" = "light"', 0o600, "by hand"),
        (LOOKS.encode("utf-16"), 0o600, "utf-8"),
    ],
)
def test_a_config_that_cannot_be_saved_is_left_as_it_was(user_config, data, mode, cause):
    user_config.write_bytes(data)
    user_config.chmod(mode)
    before = user_config.stat().st_mode
    with pytest.raises(DriftmapError, match=f"is not saved in .*{cause}"):
        save_theme(user_config, "dark")
    assert (user_config.read_bytes(), user_config.stat().st_mode) == (data, before)
