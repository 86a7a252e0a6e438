package recipe_test

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/recipe"
	"github.com/sinew/sinew/skeleton"
)

func TestVersion1OpensWhole(t *testing.T) {
	r, err := recipe.Load("../../testdata/recipe-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	copied := *r
	copied.Path = filepath.Join(t.TempDir(), "copy.json")
	if err := copied.Save(); err != nil {
		t.Fatal(err)
	}
	again, err := recipe.Load(copied.Path)
	if diff := cmp.Diff(&copied, again, cmpopts.IgnoreUnexported(copied, bake.JointMap{})); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	if testing.Short() {
		t.Skip("building it simplifies meshes")
	}
	built, err := r.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, clip := range built.Model.Clips {
		names = append(names, clip.Name)
	}
	clips := built.Model.Clips
	for what, pair := range map[string][2]any{
		"clips":     {names, []string{"walk", "blink", "stroll", "demo", "walk back", "raise"}},
		"footsteps": {len(clips[2].Events), 2},
		"events":    {clips[4].Events, []skeleton.Event{{Name: "dust", Time: 0.1, Length: 0.2, Text: "sand", Number: 2, SkipFadingOut: true}}},
		"lengths":   {[]float64{clips[4].Duration, clips[5].Duration}, []float64{0.5, 0.75}},
		"levels":    {len(built.Model.Levels), 2},
		"read":      {len(built.Read), 3},
		"springs":   {len(built.Model.Springs.Chains), 2},
		"output":    {filepath.ToSlash(built.Output), "../../build/recipe-v1.glb"},
	} {
		if diff := cmp.Diff(pair[1], pair[0], cmpopts.EquateApprox(0, 1e-6)); diff != "" {
			t.Errorf("%s: %s", what, diff)
		}
	}
}

// A key that the sample lacks could be renamed, and no test would notice.
func TestTheSampleHasEveryKey(t *testing.T) {
	r, err := recipe.Load("../../testdata/recipe-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	given := map[string]bool{}
	var visit func(v reflect.Value)
	visit = func(v reflect.Value) {
		switch v = reflect.Indirect(v); v.Kind() {
		case reflect.Slice:
			for _, entry := range v.Seq2() {
				visit(entry)
			}
		case reflect.Struct:
			for field, value := range v.Fields() {
				if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
					key = v.Type().Name() + "." + key
					given[key] = given[key] || !value.IsZero()
					visit(value)
				}
			}
		}
	}
	visit(reflect.ValueOf(r))
	for key, found := range given {
		if !found {
			t.Errorf("%s is never set", key)
		}
	}
}

func TestWaitSeesFilesAndFoldersChange(t *testing.T) {
	folder := t.TempDir()
	all := []recipe.Stamps{{}, {}, {}}
	for i, name := range []string{"awaited.bvh", "other.bvh", "."} {
		all[i].Add(filepath.Join(folder, name))
	}
	if err := os.WriteFile(filepath.Join(folder, "awaited.bvh"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if got := recipe.Wait(t.Context(), all); !slices.Equal(got, []int{0, 2}) {
		t.Errorf("%v have changed", got)
	}
	ended, end := context.WithCancel(t.Context())
	end()
	if got := recipe.Wait(ended, all[1:2]); got != nil {
		t.Errorf("%v have changed", got)
	}
}
