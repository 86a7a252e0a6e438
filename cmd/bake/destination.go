package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/skeleton"
)

// outputFlags are -o, --force and --compress.
type outputFlags struct {
	path  string
	force bool
	compressFlag
}

func (f *outputFlags) add(command *cobra.Command) {
	command.Flags().StringVarP(&f.path, "output", "o", "", "the .glb or .gltf `file` to write, or a folder")
	command.Flags().BoolVar(&f.force, "force", false, "allow an input to be overwritten")
	f.addCompress(command)
}

// compressFlag is --compress, which differs from both of its values when it is not given.
type compressFlag struct {
	command  *cobra.Command
	compress bool
}

func (f *compressFlag) addCompress(command *cobra.Command) {
	f.command = command
	command.Flags().BoolVar(&f.compress, "compress", false, "quantise, and write EXT_meshopt_compression; --compress=false undoes it (default as the input)")
}

// save writes a model over the file that it came from.
func (f *compressFlag) save(from *asset.File, path string, model *skeleton.Model) (warnings []string, err error) {
	var compress *bool
	if f.command.Flags().Changed("compress") {
		compress = &f.compress
	}
	return from.SaveWith(path, model, modelfile.SaveOptions(compress))
}

func checkModelName(path string) error {
	if path == "" {
		return cli.Usagef("say where to write, with -o OUT.glb")
	}
	if !modelfile.Writable(path) {
		return cli.Usagef("-o must end in one of .%s, and is %q", strings.Join(modelfile.WritableExtensions(), ", ."), path)
	}
	return nil
}

// plan lists the models that some arguments name, and where each goes. That depends on the
// command line and on files' names, and never on what is in them. Sides are as for rewriteEach.
func (f *outputFlags) plan(args, sides []string) (inputs []input, toFolder bool, err error) {
	out := f.path
	toFolder = out != "" && (len(args) > 1 || modelfile.IsFolder(args[0]) || modelfile.IsFolder(out) || os.IsPathSeparator(out[len(out)-1]))
	if !toFolder {
		err = checkModelName(out)
	} else if modelfile.Writable(out) && !modelfile.IsFolder(out) {
		err = cli.Usagef("with several files or a folder, -o must be a folder, and is %q; `bake retarget` puts the clips of many files in one", out)
	}
	if err != nil {
		return nil, false, err
	}
	inputs = gather(args, out)
	if toFolder {
		placeIn(out, inputs)
	} else {
		inputs[0].output = out
	}
	read, outputs := slices.Clone(sides), []string{}
	for _, in := range inputs {
		read, outputs = append(read, in.Path), append(outputs, in.output)
	}
	return inputs, toFolder, f.spareAll(outputs, read)
}

// placeIn gives each input an output of its own name in a folder.
func placeIn(folder string, inputs []input) {
	takenBy := map[string]string{}
	for i := range inputs {
		in := &inputs[i]
		if in.Err != nil {
			continue
		}
		in.output = filepath.Join(folder, in.Name)
		if !modelfile.Writable(in.Name) {
			in.output = filepath.Join(folder, strings.TrimSuffix(in.Name, filepath.Ext(in.Name))+".glb")
		}
		key := strings.ToLower(in.output) // As some file systems have it.
		if other, taken := takenBy[key]; taken {
			in.Err = fmt.Errorf("%s: %s is already the output for %s", in.Path, in.output, other)
		} else {
			takenBy[key] = in.Path
		}
	}
}

// spare returns an error if writing to a path would replace an input, or a buffer or a texture of one, without --force.
func (f *outputFlags) spare(path string, inputs ...string) error {
	return f.spareAll([]string{path}, inputs)
}

func (f *outputFlags) spareAll(outputs, inputs []string) error {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	if f.force || !slices.ContainsFunc(outputs, exists) { // The usual case needs no input to be read twice.
		return nil
	}
	var protected modelfile.Inputs
	for _, path := range inputs {
		protected.Add(path)
		if file, err := modelfile.Open(path); err == nil { // A bad one is reported when the command reads it.
			protected.AddDependencies(path, file)
		}
	}
	for _, path := range outputs {
		if role := protected.Role(path); role != "" {
			return cli.Usagef("%s is %s; write somewhere else, or overwrite it with --force", path, role)
		}
	}
	return nil
}
