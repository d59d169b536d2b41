from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from driftmap.tui.page import Listing, para
from driftmap.tui.widgets.paint import shorten
from driftmap.tui.widgets.typeset import Typesetter


def set_in(width, block):
    wrapped = Typesetter(None, width).lay_out([block]).sides["Details"].wrapped
    return [wrapped.drawn(row) for row in range(len(wrapped.parts))]


def text_of(line):
    return "".join(text for text, _ in line).rstrip()


def test_a_path_wider_than_the_line_breaks_after_a_slash():
    lines = set_in(20, para("packages/client/src/auth-extensions.ts is gone"))
    assert [text_of(line) for line in lines] == ["packages/client/src/", "auth-extensions.ts", "is gone"]


def test_a_diff_marks_the_words_that_differ_and_cuts_only_unchanged_lines():
    lines = set_in(
        16, Listing(" an unchanged paragraph\n-Run make lint before you push\n+Run make style before you push", "diff")
    )
    assert [text for line in lines for text, style in line if style.endswith("-words")] == ["lint", "style"]
    assert text_of(lines[0]).endswith("…") and text_of(lines[-1]).endswith("push")


@given(st.text("ab /界-", max_size=200), st.integers(12, 40))
def test_wrapping_keeps_every_character_within_the_width(text, width):
    rows = [text_of(line) for line in set_in(width, Listing(text, ""))]
    assert all(cell_len(row) <= width for row in rows)
    assert "".join(rows).replace(" ", "") == text.replace(" ", "")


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
