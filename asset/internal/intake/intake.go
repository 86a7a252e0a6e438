// Package intake holds what the readers of all formats share during one load:
// the limits and what is left of them, the warnings, and the way to other files.
package intake

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/sinew/sinew/internal/textfile"
)

// Limits are those of asset.Limits, with the defaults filled in.
type Limits struct {
	Bytes, DecodedBytes     int64
	Nodes, Joints           int
	Keys, Vertices          int64
	ImageSize, NestingDepth int
}

// ErrLimit is wrapped by every error that reports a limit.
var ErrLimit = errors.New("over the limit")

// maxWarnings keeps a file with one fault in a million places from making a million messages.
const maxWarnings = 100

// A Load is the state of reading one model.
type Load struct {
	Limits      Limits
	WithoutMaps bool // Only the base colour's and the opacity's textures are read.
	Warnings    []string

	// Files holds the files that the model may name, and Folder is the model's
	// own among them. With no Files, a model must be complete in itself.
	Files  fs.FS
	Folder string

	Outside []string // The files that have been read from outside that folder.

	bytes, decoded, keys, vertices int64
	listings                       map[string]map[string]string
	dependencies                   []string
	guessedEncoding                bool
}

// Warnf notes something that was repaired or left out.
func (l *Load) Warnf(format string, args ...any) {
	switch {
	case len(l.Warnings) < maxWarnings:
		l.Warnings = append(l.Warnings, fmt.Sprintf(format, args...))
	case len(l.Warnings) == maxWarnings:
		l.Warnings = append(l.Warnings, "further warnings are left out")
	}
}

// Text returns a file, or a part of one, as UTF-8. It warns once if that takes a guess.
func (l *Load) Text(data []byte) []byte {
	text, guessed := textfile.Decode(data)
	if guessed && !l.guessedEncoding {
		l.guessedEncoding = true
		l.Warnf("%s", textfile.Guessed)
	}
	return text
}

// Explain adds to the error that ends a load what may have caused it.
func (l *Load) Explain(err error) error {
	if l.guessedEncoding && !errors.Is(err, ErrLimit) {
		return textfile.Blame(err)
	}
	return err
}

// AddBytes counts bytes of a file before they are read.
func (l *Load) AddBytes(count int64) error {
	return spend(&l.bytes, count, 1, l.Limits.Bytes, "bytes of files", "Bytes")
}

// Reserve counts the memory for count things of a size, before it is taken.
func (l *Load) Reserve(count, size int) error {
	return spend(&l.decoded, int64(count), int64(size), l.Limits.DecodedBytes, "bytes once decoded", "DecodedBytes")
}

// Unreserved returns how many more bytes may be decoded.
func (l *Load) Unreserved() int64 { return l.Limits.DecodedBytes - l.decoded }

// AddKeys counts the keys of some tracks that have as many each.
func (l *Load) AddKeys(keys, tracks int) error {
	return spend(&l.keys, int64(keys), int64(tracks), l.Limits.Keys, "keys", "Keys")
}

// AddVertices counts vertices that are shown.
func (l *Load) AddVertices(count int) error {
	return spend(&l.vertices, int64(count), 1, l.Limits.Vertices, "vertices", "Vertices")
}

// Within returns an error if count is over a limit, which field names.
func Within(count, limit int, unit, field string) error {
	return spend(new(int64), int64(count), 1, int64(limit), unit, field)
}

func spend(spent *int64, count, size, limit int64, unit, field string) error {
	if size > 0 && count > (limit-*spent)/size {
		total := float64(*spent) + float64(count)*float64(size)
		return fmt.Errorf("%.0f %s is %w of %d (Limits.%s)", total, unit, ErrLimit, limit, field)
	}
	*spent += count * size
	return nil
}
