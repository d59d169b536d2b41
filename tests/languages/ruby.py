"""What a parse of a whole Ruby file finds, to hold the fast path against."""

from tree_sitter import Query, QueryCursor

from driftmap.analyzers.parsing import grammar, parse
from driftmap.analyzers.ruby.extract import read_calls

_CALLS = Query(grammar("ruby"), "[(call) (binary)] @call")


def fast_path(extract):
    return sorted(found for found in extract.references if found.form != "named"), sorted(extract.declares)


def full_parse(data):
    return fast_path(read_calls(QueryCursor(_CALLS).captures(parse("ruby", data)).get("call", []), data))
