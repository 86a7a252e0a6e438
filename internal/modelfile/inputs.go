package modelfile

import (
	"io/fs"
	"os"

	"github.com/sinew/sinew/asset"
)

// Inputs are the files that a program reads, and so must not write. The zero value has none.
type Inputs struct{ files []inputFile }

type inputFile struct {
	info fs.FileInfo
	role string
}

// Add notes a file of any kind. One that does not exist cannot be harmed, and is passed over.
func (in *Inputs) Add(path string) {
	if !IsBuiltIn(path) {
		in.add(path, "an input")
	}
}

// AddDependencies notes the buffers and textures of the model at a path.
func (in *Inputs) AddDependencies(path string, file *asset.File) {
	for _, dependency := range file.Dependencies {
		in.add(dependency, "a buffer or a texture of the input "+path)
	}
}

func (in *Inputs) add(path, role string) {
	if info, err := os.Stat(path); err == nil {
		in.files = append(in.files, inputFile{info, role})
	}
}

// Role says what the file at a path is among the inputs, such as "an input". It is empty for any other file.
func (in *Inputs) Role(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	for _, file := range in.files {
		if os.SameFile(info, file.info) {
			return file.role
		}
	}
	return ""
}
