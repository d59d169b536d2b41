// Prints the files that refer to each definition of $QUESTION, by go/types.
package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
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
}

func (l *loader) Import(name string) (*types.Package, error) {
	if l.files["vendor/"+name] != nil {
		name = "vendor/" + name
	}
	if l.packages[name] == nil {
		var parsed []*ast.File
		for _, file := range l.files[name] {
			tree, _ := parser.ParseFile(l.positions, file, nil, parser.SkipObjectResolution)
			parsed = append(parsed, tree)
		}
		config := types.Config{Importer: l, Error: func(error) {}}
		l.packages[name], _ = config.Check(name, l.positions, parsed, l.info)
	}
	return l.packages[name], nil
}

func main() {
	var question struct {
		Files  []string
		Places []place
	}
	text, _ := os.ReadFile(os.Getenv("QUESTION"))
	json.Unmarshal(text, &question)
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	l := &loader{token.NewFileSet(), map[string][]string{}, map[string]*types.Package{"unsafe": types.Unsafe}, info}
	for _, file := range question.Files {
		l.files[path.Dir(file)] = append(l.files[path.Dir(file)], file)
	}
	for name := range l.files {
		l.Import(name)
	}
	users := map[place][]string{}
	for name, object := range info.Uses {
		at := l.positions.PositionFor(object.Pos(), false)
		key := place{at.Filename, at.Line - 1, at.Column - 1}
		users[key] = append(users[key], l.positions.PositionFor(name.Pos(), false).Filename)
	}
	answers := [][]string{}
	for _, asked := range question.Places {
		answers = append(answers, append([]string{}, users[asked]...))
	}
	json.NewEncoder(os.Stdout).Encode(answers)
}
