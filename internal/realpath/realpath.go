// Package realpath gives a file one name, however it is reached.
package realpath

import "path/filepath"

// Of returns the absolute path that a path's links lead to, as far as that can be told.
func Of(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
