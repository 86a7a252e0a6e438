package asset

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/sinew/sinew/asset/internal/bvh"
	"github.com/sinew/sinew/asset/internal/gltf"
	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/internal/textfile"
)

// decode reads a file of any kind, which it tells from the first bytes.
func decode(load *intake.Load, data []byte, name string) (*File, error) {
	const enough = 4096
	start := bytes.TrimSpace(textfile.UTF8(data[:min(len(data), enough)]))
	var file File
	var err error
	switch {
	case gltf.IsBinary(data), bytes.HasPrefix(start, []byte("{")):
		file.Model, file.source, err = gltf.Read(load, data)
	case bvh.Is(start):
		file.Model, err = bvh.Read(load, textfile.UTF8(data), name)
	default:
		err = explain(start)
	}
	if err != nil {
		return nil, err
	}
	if err := file.Model.Validate(); err != nil {
		return nil, err
	}
	file.Model.Name, file.Warnings = name, load.Warnings
	return &file, nil
}

const exportAdvice = "import it into Blender or the tool that made it, and export it as glTF 2.0 (.glb)"

// strangers are the files that people mistake for a model that we read.
var strangers = []struct{ pattern, advice string }{
	{`^$`, "the file is empty; export or copy it again"},
	{`^Kaydara FBX|^; FBX|FBXHeaderExtension`, "this is an FBX file, which is not read; " + exportAdvice},
	{`<COLLADA`, "this is a COLLADA file, which is not read; " + exportAdvice},
	{`^#usda|^PXR-USDC`, "this is a USD file, which is not read; " + exportAdvice},
	{`^BLENDER`, "this is Blender's own file; export it from Blender as glTF 2.0 (.glb)"},
	{`^PK\x03\x04`, "this is a ZIP archive; unpack it and open the model inside"},
}

func explain(start []byte) error {
	if err := intake.Placeholder(start); err != nil {
		return err
	}
	for _, stranger := range strangers {
		if regexp.MustCompile(stranger.pattern).Match(start) {
			return errors.New(stranger.advice)
		}
	}
	return fmt.Errorf("this is not glTF, GLB, VRM or BVH: it starts with %q", start[:min(len(start), 16)])
}
