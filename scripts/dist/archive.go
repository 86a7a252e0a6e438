package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"io/fs"
	"os"
	"path"
	"time"
)

// eachFile gives a folder's files, named as if they were in a folder top.
func eachFile(folder, top string, add func(name string, mode fs.FileMode, data []byte) error) error {
	root := os.DirFS(folder)
	return fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		mode := fs.FileMode(0o644)
		if name == "bake" || name == "viewer" || path.Ext(name) == ".exe" { // Windows has no such bit to copy.
			mode = 0o755
		}
		return add(path.Join(top, name), mode, data)
	})
}

func tarred(folder, top string) ([]byte, error) {
	var archive bytes.Buffer
	compressor := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressor)
	err := eachFile(folder, top, func(name string, mode fs.FileMode, data []byte) error {
		err := w.WriteHeader(&tar.Header{Name: name, Mode: int64(mode), Size: int64(len(data)), ModTime: time.Now().Truncate(time.Second)})
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	})
	err = cmp.Or(err, w.Close(), compressor.Close())
	return archive.Bytes(), err
}

func zipped(folder, top string) ([]byte, error) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	err := eachFile(folder, top, func(name string, mode fs.FileMode, data []byte) error {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(mode)
		file, err := w.CreateHeader(header)
		if err == nil {
			_, err = file.Write(data)
		}
		return err
	})
	err = cmp.Or(err, w.Close())
	return archive.Bytes(), err
}
