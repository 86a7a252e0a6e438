// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

var unfinished struct {
	sync.Mutex
	paths map[string]bool
}

// Write puts data in the place of the file at path, if there is one, and keeps
// its permissions. An error leaves the old file as it was, and does not name it.
func Write(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return errors.New("it is not an ordinary file")
	}
	file, err := create(filepath.Join(filepath.Dir(path), ".sinew-"+rand.Text()[:8]+".tmp"))
	if err != nil {
		return cause(err)
	}
	defer forget(file.Name())
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // Not every file system has permissions.
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		os.Remove(file.Name())
	}
	return cause(err)
}

// Exit removes what unfinished writes have left, and ends the program.
func Exit(code int) {
	unfinished.Lock()
	for path := range unfinished.paths {
		os.Remove(path)
	}
	os.Exit(code)
}

func create(path string) (*os.File, error) {
	unfinished.Lock()
	defer unfinished.Unlock()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	if unfinished.paths == nil {
		unfinished.paths = map[string]bool{}
	}
	unfinished.paths[path] = true
	return file, nil
}

func forget(path string) {
	unfinished.Lock()
	defer unfinished.Unlock()
	delete(unfinished.paths, path)
}

// cause drops the temporary file's name, which means nothing to the user.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
