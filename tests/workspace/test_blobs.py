import pytest

from driftmap.workspace.blobs import BlobReader, read_blobs
from driftmap.workspace.git import NotARepository
from support import commit, git


def test_more_is_read_than_any_pipe_holds_and_what_is_missing_is_left_out(tmp_path):
    texts = {"empty": "", "line": "one\n", "long": "x" * 3000}
    commit(tmp_path, texts)
    contents = {git(tmp_path, "rev-parse", f"HEAD:{name}"): text.encode() for name, text in texts.items()}
    assert list(read_blobs(tmp_path, [*contents, "1" * 40] * 1000)) == [*contents.items()] * 1000
    assert list(map(BlobReader(tmp_path).read, ["1" * 40, *contents])) == [None, *contents.values()]


def test_a_git_that_has_ended_says_why(tmp_path):
    with pytest.raises(NotARepository):
        BlobReader(tmp_path).read("1" * 40)
    with pytest.raises(NotARepository):
        list(read_blobs(tmp_path, ["1" * 40]))
