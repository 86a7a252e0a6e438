// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

var errReadOnly = errors.New("it is read-only; make it writable, or check it out of version control")

// Write puts data in the place of the file at path, if there is one, and keeps its permissions. It
// follows links, and refuses a read-only file. An error leaves the old file as it was, and does not name it.
func Write(path string, data []byte) error {
	path, err := followLinks(path)
	if err != nil {
		return cause(err)
	}
	old, err := os.Stat(path)
	switch {
	case err != nil:
	case !old.Mode().IsRegular():
		return errors.New("it is not an ordinary file")
	case isReadOnly(path, old):
		return errReadOnly
	}
	folder, _ := filepath.Split(path)
	clearLeftovers(folder)
	err = replace(path, data, old)
	if errors.Is(err, fs.ErrNotExist) { // Another program may have cleared the temporary file, in the moment that it had no lock.
		err = replace(path, data, old)
	}
	return cause(err)
}

// followLinks returns the file that a path leads to, which need not exist.
func followLinks(path string) (string, error) {
	const mostLinks = 255
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.Split(path)
			target = folder + target // Join would cancel ".." against a folder that may itself be a link.
		}
		path = target
	}
	return "", errors.New("its symbolic links form a loop")
}

// isReadOnly looks at the mode too, since root may open any file. Renaming would heed neither.
func isReadOnly(path string, info fs.FileInfo) bool {
	if info.Mode().Perm()&0o222 == 0 {
		return true
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		file.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

func replace(path string, data []byte, old fs.FileInfo) error {
	folder, _ := filepath.Split(path)
	file, err := createTemporary(folder)
	if err != nil {
		return err
	}
	defer forget(file.Name())
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // Not every file system has permissions.
	}
	_, err = file.Write(data)
	if err == nil {
		err = file.Sync()
	}
	closeErr := file.Close()
	if err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		os.Remove(file.Name())
	}
	return err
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
