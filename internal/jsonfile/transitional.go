package jsonfile

import "github.com/sinew/sinew/internal/textfile"

// UTF8 has moved to package textfile.
func UTF8(data []byte) []byte { return textfile.UTF8(data) }
