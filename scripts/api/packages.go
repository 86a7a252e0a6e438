package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"path"
	"slices"
	"strings"
)

// ofPackages describes the public packages of the module in a folder.
func ofPackages(folder string) (api, error) { return ofPattern(folder, "./...") }

// ofBrowser describes the package that has names only in js/wasm.
func ofBrowser(folder string) (api, error) {
	return ofPattern(folder, "./browser", "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0")
}

func ofPattern(folder, pattern string, environment ...string) (api, error) {
	module, packages, err := loadPublic(folder, pattern, environment)
	if err != nil {
		return nil, err
	}
	found := api{}
	var faults []error
	for _, p := range packages {
		d := describer{module: module, home: p, public: packages, imports: map[string]string{}}
		for _, name := range p.Scope().Names() {
			if token.IsExported(name) {
				d.object(p.Scope().Lookup(name))
			}
		}
		name := strings.ReplaceAll(strings.TrimPrefix(p.Path(), module+"/"), "/", ".")
		if p.Path() == module {
			name = path.Base(module)
		}
		found[name], faults = d.lines, append(faults, d.faults...)
	}
	return found, errors.Join(faults...)
}

// loadPublic reads the types from what the compiler wrote, so that cgo needs no special care.
func loadPublic(folder, pattern string, environment []string) (module string, public []*types.Package, err error) {
	listing, err := output(environment, "go", "list", "-C", folder, "-export", "-deps", "-json=ImportPath,Name,Export,DepOnly,Module", pattern)
	if err != nil {
		return "", nil, err
	}
	var paths []string
	exports := map[string]string{}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p struct {
			ImportPath, Name, Export string
			DepOnly                  bool
			Module                   struct{ Path string }
		}
		if err := decoder.Decode(&p); err != nil {
			return "", nil, err
		}
		exports[p.ImportPath] = p.Export
		if !p.DepOnly && p.Export != "" && p.Name != "main" && !isInternal(p.ImportPath) {
			module, paths = p.Module.Path, append(paths, p.ImportPath)
		}
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, path := range paths {
		p, err := compiled.Import(path)
		if err != nil {
			return "", nil, err
		}
		if slices.ContainsFunc(p.Scope().Names(), token.IsExported) {
			public = append(public, p)
		}
	}
	return module, public, nil
}

func isInternal(importPath string) bool { return strings.Contains(importPath+"/", "/internal/") }
