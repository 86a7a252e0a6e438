package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Printable returns a name from a file with its control codes escaped, line
// breaks and tabs included, so that it can forge no line or column of a report.
func Printable(name string) string { return escape(name, "") }

// escape writes codes as JSON does, so that escaped JSON means what it did.
func escape(text, allowed string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) && !strings.ContainsRune(allowed, r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// A safeWriter lets no control code through but the line feed and the tab.
type safeWriter struct {
	to    io.Writer
	mutex sync.Mutex
	held  []byte // The start of a character that the next write will finish.

	failure error // Of the last write that failed.
}

func (w *safeWriter) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.held = append(w.held, data...)
	end := len(w.held)
	for start := max(0, end-utf8.UTFMax+1); start < end; start++ {
		if !utf8.FullRune(w.held[start:]) {
			end = start
		}
	}
	_, err := io.WriteString(w.to, escape(string(w.held[:end]), "\n\t"))
	w.held = w.held[:copy(w.held, w.held[end:])]
	if err != nil {
		w.failure = err
		return 0, err
	}
	return len(data), nil
}

// PrintJSON writes a value as indented JSON.
func PrintJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
