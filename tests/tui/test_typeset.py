from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from driftmap.themes.palettes import DARK
from driftmap.tui.page import Listing, para
from driftmap.tui.widgets.paint import shorten
from driftmap.tui.widgets.typeset import Typesetter


def set_in(width, block):
    return Typesetter(None, width).lay_out([block])


def test_a_path_wider_than_the_line_breaks_after_a_slash():
    lines = set_in(20, para("packages/client/src/auth-extensions.ts is gone"))
    assert [line.text.rstrip() for line in lines] == ["packages/client/src/", "auth-extensions.ts", "is gone"]


def test_a_diff_marks_the_words_that_differ_and_cuts_only_unchanged_lines():
    lines = set_in(
        16, Listing(" an unchanged paragraph\n-Run make lint before you push\n+Run make style before you push", "diff")
    )
    assert [part.text for line in lines for part in line if part.style and part.style.reverse] == ["lint", "style"]
    assert lines[0].text.endswith("…") and lines[-1].text.endswith("push")


@given(st.text("ab/界", min_size=1), st.integers(4, 20))
def test_a_shortened_path_fits(path, width):
    assert 0 < cell_len(shorten(path, width)) <= width


def test_a_name_too_long_for_its_place_keeps_its_start():
    assert shorten("pkg/pull_requests.go", 10) == "pull_requ…"


def test_a_shortened_path_keeps_the_start_of_a_folder_that_half_fits():
    path = "examples/bearer-auth-web/server.ts"
    assert [shorten(path, width) for width in (14, 20, 27)] == [
        "…/server.ts",
        "…/bearer-…/server.ts",
        "…/bearer-auth-web/server.ts",
    ]
