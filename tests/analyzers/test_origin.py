import pytest

from support import snapshot_of


@pytest.mark.parametrize(
    ("path", "text", "origin"),
    [
        ("a/_vendor/b/c.py", "", "vendored"),
        ("Third_Party/c.py", "", "vendored"),
        ("vendors/vendor.py", "", "written"),
        ("api_pb2.py", "", "generated"),
        ("web/app.min.js", "", "generated"),
        ("__generated__/a.py", "", "generated"),
        ("regenerated/a.py", "", "written"),
        ("a.py", "# Made by a tool. DO NOT EDIT.\n", "generated"),
        ("a.py", "warning = 'do not edit'\n", "written"),
    ],
)
def test_origin(path, text, origin):
    assert snapshot_of({path: text}).code.files[path].origin == origin
