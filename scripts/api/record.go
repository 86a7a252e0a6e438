package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An api is lines, each of which states one thing that a user can rely on, by the name of their file.
type api map[string][]string

func readRecord(folder string) (api, error) {
	paths, err := fs.Glob(os.DirFS(folder), "*.txt")
	record := api{}
	for _, path := range paths {
		text, err := os.ReadFile(filepath.Join(folder, path))
		if err != nil {
			return nil, err
		}
		record[strings.TrimSuffix(path, ".txt")] = strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	}
	return record, err
}

// beyond lists the lines that another api lacks, each after its file's name.
func (a api) beyond(other api) (list string) {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		for _, line := range slices.Sorted(slices.Values(a[name])) {
			if !slices.Contains(other[name], line) {
				list += fmt.Sprintf("\n  %s: %s", name, line)
			}
		}
	}
	return list
}

// check compares the api with the record in a folder. With add it records what is new, unless something is gone.
func (a api) check(folder string, add bool) error {
	record, err := readRecord(folder)
	if err != nil {
		return err
	}
	gone, added := record.beyond(a), a.beyond(record)
	switch {
	case gone != "":
		if added != "" {
			gone += "\nThese are new:" + added
		}
		return errors.New("these are promised, but have gone or changed; bring them back, and add a new form beside the old:" + gone)
	case added == "":
		return nil
	case !add:
		return errors.New("these are not recorded; if each is meant as a promise for good, run `go run ./scripts/api -add`:" + added)
	}
	err = os.MkdirAll(folder, 0o777)
	for name, lines := range a {
		text := strings.Join(slices.Sorted(slices.Values(lines)), "\n") + "\n"
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name+".txt"), []byte(text), 0o666))
	}
	return err
}
