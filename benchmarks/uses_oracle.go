// Prints the files and lines that refer to each definition of $QUESTION, by go/types.
// With the argument "files", it lists the files of the module that are built here.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

type place struct {
	Path         string
	Line, Column int
}

type loader struct {
	positions *token.FileSet
	files     map[string][]string
	packages  map[string]*types.Package
	info      *types.Info
	standard  types.Importer
}

// Import leaves out the packages of other modules, which need not be downloaded.
func (l *loader) Import(name string) (*types.Package, error) {
	if l.files["vendor/"+name] != nil {
		name = "vendor/" + name
	}
	if l.packages[name] != nil {
		return l.packages[name], nil
	}
	if l.files[name] == nil {
		if strings.Contains(name, ".") {
			return nil, fs.ErrNotExist
		}
		return l.standard.Import(name)
	}
	var parsed []*ast.File
	for _, file := range l.files[name] {
		tree, _ := parser.ParseFile(l.positions, file, nil, parser.SkipObjectResolution)
		parsed = append(parsed, tree)
	}
	config := types.Config{Importer: l, Error: func(error) {}}
	l.packages[name], _ = config.Check(name, l.positions, parsed, l.info)
	return l.packages[name], nil
}

func listFiles() {
	filepath.WalkDir(".", func(folder string, entry fs.DirEntry, _ error) error {
		if _, err := os.Stat(path.Join(folder, "go.mod")); entry.Name() == "testdata" || err == nil && folder != "." {
			return fs.SkipDir
		}
		if built, err := build.ImportDir(folder, 0); entry.IsDir() && err == nil && folder != "unsafe" && folder != "builtin" {
			for _, file := range built.GoFiles {
				fmt.Println(path.Join(folder, file))
			}
		}
		return nil
	})
}

func main() {
	build.Default.CgoEnabled = false
	if len(os.Args) > 1 {
		listFiles()
		return
	}
	var question struct {
		Files  []string
		Places []place
	}
	text, _ := os.ReadFile(os.Getenv("QUESTION"))
	json.Unmarshal(text, &question)
	manifest, _ := os.ReadFile("go.mod")
	module := strings.TrimPrefix(string(regexp.MustCompile(`(?m)^module (\S+)`).FindSubmatch(manifest)[1]), "std")
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	positions := token.NewFileSet()
	known := map[string]*types.Package{"unsafe": types.Unsafe}
	l := &loader{positions, map[string][]string{}, known, info, importer.ForCompiler(positions, "source", nil)}
	for _, file := range question.Files {
		name := path.Join(module, path.Dir(file))
		l.files[name] = append(l.files[name], file)
	}
	for name := range l.files {
		l.Import(name)
	}
	users := map[place][][]any{}
	for name, object := range info.Uses {
		at, user := positions.PositionFor(object.Pos(), false), positions.PositionFor(name.Pos(), false)
		key := place{at.Filename, at.Line - 1, at.Column - 1}
		users[key] = append(users[key], []any{user.Filename, user.Line - 1})
	}
	answers := [][][]any{}
	for _, asked := range question.Places {
		answers = append(answers, append([][]any{}, users[asked]...))
	}
	json.NewEncoder(os.Stdout).Encode(answers)
}
