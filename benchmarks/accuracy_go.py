"""Go's imports against `go list`, on the installed Go's own sources: python benchmarks/accuracy_go.py [MODULE_DIR…]

`go list` gives each package's files and where each import path leads. Go's own parser gives each file's import paths.
"""

import json
import sys
import tempfile
from pathlib import Path

import corpora
from accuracy import edges, report
from fast_path import agrees

from driftmap.core.repository.source import CODE_LIMIT

OFFLINE = {"GOTOOLCHAIN": "local", "GOPROXY": "off", "CGO_ENABLED": "1"}
FILES = ("GoFiles", "CgoFiles", "TestGoFiles", "XTestGoFiles", "IgnoredGoFiles")
IMPORTS = """package main

import ("encoding/json"; "go/parser"; "go/token"; "os"; "strconv")

func main() {
    var files []string
    list, _ := os.ReadFile(os.Args[1])
    json.Unmarshal(list, &files)
    found := map[string][]string{}
    for _, name := range files {
        file, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
        for _, spec := range file.Imports {
            path, _ := strconv.Unquote(spec.Path.Value)
            found[name] = append(found[name], path)
        }
    }
    json.NewEncoder(os.Stdout).Encode(found)
}
"""


def go_list(root, *patterns):
    fields = ",".join(("Dir", "ImportPath", *FILES))
    output = corpora.run("go", "list", "-e", f"-json={fields}", *patterns, cwd=root, env=OFFLINE)
    return json.loads("[" + output.replace("}\n{", "},{") + "]")


def written_imports(files):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.go").write_text(IMPORTS)
        Path(folder, "files.json").write_text(json.dumps(files))
        return json.loads(corpora.run("go", "run", "main.go", "files.json", cwd=folder, env={"CGO_ENABLED": "0"}))


def compare(root):
    def relative(path):
        return Path(path).relative_to(root).as_posix()

    files = [
        str(Path(package["Dir"], name))
        for package in go_list(root, "./...")
        for key in FILES
        for name in package.get(key, ())
    ]
    imports = written_imports(files)
    wanted = sorted({path for paths in imports.values() for path in paths} - {"C"})
    # The standard library lists what it vendors as `vendor/…`.
    listed = {package["ImportPath"].rpartition("vendor/")[2]: package.get("Dir") for package in go_list(root, *wanted)}
    places = {path: relative(place) for path, place in listed.items() if place and Path(place).is_relative_to(root)}
    oracle = {(relative(file), places[path]) for file in imports for path in imports[file] if path in places}
    seen = set(map(relative, files))
    ours = edges(root, "go")
    compared = {edge for edge in ours if edge[0] in seen}

    def explain(edge, _side):
        return (
            "the file is over the size limit, and is reported" if (root / edge[0]).stat().st_size > CODE_LIMIT else None
        )

    accurate = report(f"{root.name} ({len(files):,} files)", compared, oracle, explain)
    print(f"  not compared: {len(ours - compared):,} edges from files that `go list ./...` does not list")
    return accurate


if __name__ == "__main__":
    sources = Path(corpora.run("go", "env", "GOROOT").strip(), "src").resolve()
    roots = [Path(argument).resolve() for argument in sys.argv[1:]] or [sources, sources / "cmd"]
    print(corpora.run("go", "version").strip())
    # Full parses of all of Go's 87 MB take minutes.
    parsed = roots if sys.argv[1:] else [sources / "net", sources / "go", sources / "cmd/go"]
    results = [*map(compare, roots), *(agrees("go", root) for root in parsed)]
    sys.exit(not all(results))
