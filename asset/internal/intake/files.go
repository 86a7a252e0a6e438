package intake

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sinew/sinew/internal/realpath"
)

// A Disk is a folder of the operating system. Unlike [os.DirFS], it lets a name lead out through "..".
type Disk string

// Open opens a file, given its path from the folder.
func (d Disk) Open(name string) (fs.File, error) { return os.Open(filepath.Join(string(d), name)) }

// Stat describes a file without opening it, which for a pipe would wait for a writer.
func (d Disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(filepath.Join(string(d), name)) }

// ReadFile returns an ordinary file of Files.
func (l *Load) ReadFile(name string) ([]byte, error) {
	data, err := l.readFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fs.ErrNotExist // In the same words on every system.
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // The caller names the file, as the user wrote it.
	}
	return data, err
}

func (l *Load) readFile(name string) ([]byte, error) {
	info, err := fs.Stat(l.Files, name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is a device, a pipe or a socket, not an ordinary file")
	}
	if err := l.AddBytes(info.Size()); err != nil {
		return nil, err
	}
	file, err := l.Files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// Reading only the stated size keeps out the endless files of /proc, which state 0.
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

// IsData reports whether a URI holds its own bytes.
func IsData(uri string) bool { return len(uri) >= 5 && strings.EqualFold(uri[:5], "data:") }

// ReadURI returns the bytes of a data URI, or of a file that the model names.
func (l *Load) ReadURI(uri string) ([]byte, error) {
	if IsData(uri) {
		return l.readData(uri)
	}
	data, err := l.readNeighbour(uri)
	if err == nil {
		err = Placeholder(data)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %.200q: %w", uri, err)
	}
	return data, nil
}

var webPage = regexp.MustCompile(`(?is)^\s*(<[?!].*)?<(!doctype html|html|head)\b`)

// Placeholder returns an error for what a failed checkout or download leaves in a file's place.
func Placeholder(data []byte) error {
	switch start := data[:min(len(data), 1024)]; {
	case bytes.HasPrefix(start, []byte("version https://git-lfs")):
		return errors.New("this is a Git LFS pointer, not the file itself; install Git LFS and run `git lfs pull`")
	case webPage.Match(start):
		return errors.New("this is a web page (HTML), not the file itself; download the raw file that the page links to")
	}
	return nil
}

func (l *Load) readData(uri string) ([]byte, error) {
	header, text, _ := strings.Cut(uri, ",")
	if err := l.Reserve(len(text), 1); err != nil {
		return nil, err
	}
	text, err := url.PathUnescape(text)
	var data []byte
	if !strings.HasSuffix(strings.ToLower(header), ";base64") {
		data = []byte(text)
	} else if err == nil {
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=\r\n"))
	}
	if err != nil {
		return nil, fmt.Errorf("its data URI is damaged: %w", err)
	}
	return data, nil
}

// absolute matches a path from the root, a drive letter and a URL's scheme.
var absolute = regexp.MustCompile(`^(/|[A-Za-z][A-Za-z0-9+.-]*:)`)

func (l *Load) readNeighbour(uri string) ([]byte, error) {
	name, err := l.Locate(uri)
	if err != nil {
		return nil, err
	}
	data, err := l.ReadFile(name)
	if err == nil && l.isOutside(name) {
		l.Outside = append(l.Outside, uri)
	}
	return data, err
}

// Locate returns the name in Files of a file that the model names, and notes it as a dependency, found
// or not. It tries the URI as the standard reads it, then as the plain path that many exporters write.
func (l *Load) Locate(uri string) (string, error) {
	spellings := []string{uri}
	if unescaped, err := url.PathUnescape(uri); err == nil && unescaped != uri {
		spellings = []string{unescaped, uri}
	}
	for _, name := range spellings {
		name = strings.ReplaceAll(name, `\`, "/")
		if absolute.MatchString(name) {
			return "", errors.New("URLs and absolute paths are never followed; put the file beside the model and name it by a relative path")
		}
		if l.Files == nil {
			return "", errors.New("a model given as bytes has no files beside it; load it from a path or an fs.FS")
		}
		name = path.Join(l.Folder, name)
		if _, free := l.Files.(Disk); !free && !fs.ValidPath(name) {
			return "", errors.New("it lies outside the folder that the model may read")
		}
		if l.isMissing(name) {
			name = l.matchCase(name)
		}
		l.dependencies = append(l.dependencies, name)
		if !l.isMissing(name) {
			return name, nil
		}
	}
	return "", fs.ErrNotExist
}

func (l *Load) isMissing(name string) bool {
	_, err := fs.Stat(l.Files, name)
	return errors.Is(err, fs.ErrNotExist)
}

// Dependencies returns the files that have been looked for, each once.
func (l *Load) Dependencies() []string {
	return slices.Compact(slices.Sorted(slices.Values(l.dependencies)))
}

// isOutside reports whether a path, or a symbolic link in it, leads out of the model's folder.
func (l *Load) isOutside(name string) bool {
	folder := l.Folder
	if disk, ok := l.Files.(Disk); ok {
		folder, name = realpath.Of(string(disk)), realpath.Of(filepath.Join(string(disk), name))
	}
	relative, err := filepath.Rel(folder, name)
	return err != nil || !filepath.IsLocal(relative)
}

// matchCase respells a path as it is on disk, for a model made where letter case does not count.
func (l *Load) matchCase(name string) string {
	found := "."
	for part := range strings.SplitSeq(name, "/") {
		if info, err := fs.Stat(l.Files, found); err != nil || !info.IsDir() {
			return name
		}
		if _, err := fs.Stat(l.Files, path.Join(found, part)); err != nil {
			if part = l.listing(found)[strings.ToLower(part)]; part == "" {
				return name
			}
		}
		found = path.Join(found, part)
	}
	return found
}

// listing returns a folder's names by their lower case.
func (l *Load) listing(folder string) map[string]string {
	if l.listings == nil {
		l.listings = map[string]map[string]string{}
	}
	if l.listings[folder] == nil {
		l.listings[folder] = map[string]string{}
		entries, _ := fs.ReadDir(l.Files, folder) // What cannot be listed has no match.
		for _, entry := range entries {
			l.listings[folder][strings.ToLower(entry.Name())] = entry.Name()
		}
	}
	return l.listings[folder]
}
