package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/skeleton"
)

// A referenceFlag is --reference FILE[:CLIP[@TIME]].
type referenceFlag struct{ text string }

func (f *referenceFlag) add(command *cobra.Command, usage string) {
	command.Flags().StringVar(&f.text, "reference", "", usage+", as `FILE[:CLIP[@TIME]]`")
}

// split returns the longest start of the flag that names a file, since both paths and clips' names may have a colon.
func (f *referenceFlag) split() (path, clip string) {
	for end := len(f.text); end > 0; end = strings.LastIndex(f.text[:end], ":") {
		if _, err := os.Stat(f.text[:end]); err == nil || modelfile.IsBuiltIn(f.text[:end]) {
			return f.text[:end], strings.TrimPrefix(f.text[end:], ":")
		}
	}
	return f.text, ""
}

func (f *referenceFlag) path() string {
	path, _ := f.split()
	return path
}

// load returns the pose, or nil if the flag was not given. With no clip that is the file's rest pose, or a BVH's first frame.
func (f *referenceFlag) load() (*skeleton.Pose, error) {
	if f.text == "" {
		return nil, nil
	}
	path, name := f.split()
	file, err := modelfile.Open(path)
	if err != nil {
		return nil, fmt.Errorf("--reference: %w", err)
	}
	var time float64
	if _, missing := file.Model.Clip(name); missing != nil && strings.Contains(name, "@") {
		at := strings.LastIndex(name, "@")
		if time, err = strconv.ParseFloat(name[at+1:], 64); err != nil || !(time >= 0) || math.IsInf(time, 0) {
			return nil, cli.Usagef("--reference: the time must be a number of seconds from 0, and is %q", name[at+1:])
		}
		name = cmp.Or(name[:at], "#0")
	}
	pose, err := modelfile.Pose(file, name, time)
	if err != nil {
		return nil, fmt.Errorf("--reference: %s: %w", path, err)
	}
	return pose, nil
}
