// Package corpus supports tests. It lists the models that have reference
// results, and holds any way of posing them to those results.
//
//	corpus.Each(t, func(t *testing.T, c *corpus.Case) {
//		model := c.Load(t)
//		for _, sample := range c.Samples {
//			if err := sample.Check(model, evaluate(model, sample)); err != nil { ... }
//		}
//	})
package corpus

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/skeleton"
)

// A Case is one model and what is expected of it.
type Case struct {
	Name    string // Its folder, such as "cases/long-chain" or "Fox".
	Path    string // Of the model's file.
	Samples []*Sample
}

// Testdata returns the path of the repository's testdata folder.
func Testdata(t testing.TB) string {
	t.Helper()
	folder, err := os.Getwd()
	for err == nil && folder != filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "testdata", "cases")); err == nil {
			return filepath.Join(folder, "testdata")
		}
		folder = filepath.Dir(folder)
	}
	t.Fatal("no testdata/cases lies above the working directory")
	return ""
}

// Shared returns the path of a file in the large corpus beside the repository, or skips the test.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path, found := Find(t, name)
	if !found {
		t.Skipf("needs ../shared/corpus/%s", name)
	}
	return path
}

// Find is Shared for a test that can do without the file.
func Find(t testing.TB, name string) (path string, found bool) {
	path = filepath.Join(sharedFolder(t), name)
	_, err := os.Stat(path)
	return path, err == nil
}

func sharedFolder(t testing.TB) string {
	return filepath.Join(Testdata(t), "..", "..", "shared", "corpus")
}

// Cases returns those of testdata, then the others of ../shared/corpus if that exists.
func Cases(t testing.TB) []*Case {
	t.Helper()
	var cases []*Case
	seen := map[string]bool{}
	for _, root := range []string{Testdata(t), sharedFolder(t)} {
		for _, pattern := range []string{"*/expected.json", "*/*/expected.json"} {
			files, _ := fs.Glob(os.DirFS(root), pattern) // The only error is a bad pattern.
			for _, file := range files {
				if name := filepath.ToSlash(filepath.Dir(file)); !seen[name] {
					seen[name] = true
					cases = append(cases, readCase(t, filepath.Join(root, name), name))
				}
			}
		}
	}
	return cases
}

// Each runs a subtest for every case.
func Each(t *testing.T, test func(*testing.T, *Case)) {
	t.Helper()
	for _, c := range Cases(t) {
		t.Run(c.Name, func(t *testing.T) { test(t, c) })
	}
}

// Load returns the case's model.
func (c *Case) Load(t testing.TB) *skeleton.Model {
	t.Helper()
	model, err := asset.Load(c.Path)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func readCase(t testing.TB, folder, name string) *Case {
	t.Helper()
	var file struct {
		Model             string
		Extent, FrameTime float64
		Samples, Posed    []expectation
	}
	data, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	c := &Case{Name: name, Path: filepath.Join(folder, file.Model)}
	for i, want := range append(file.Samples, file.Posed...) {
		sample := &Sample{Clip: -1, Time: want.Time, extent: file.Extent, want: want}
		switch {
		case i >= len(file.Samples):
			if sample.Pose, err = json.Marshal(want.poseFile); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		case want.Frame != nil:
			sample.Clip, sample.Time = 0, *want.Frame*file.FrameTime
		case want.Clip != nil:
			sample.Clip = *want.Clip
		}
		c.Samples = append(c.Samples, sample)
	}
	return c
}
