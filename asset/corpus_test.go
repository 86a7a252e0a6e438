package asset_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/internal/corpus"
)

func TestCorpus(t *testing.T) {
	corpus.Each(t, func(t *testing.T, c *corpus.Case) {
		file, err := asset.Open(c.Path)
		if err != nil {
			t.Fatal(err)
		}
		for _, warning := range file.Warnings {
			t.Log(warning)
		}
		model := file.Model
		for _, sample := range c.Samples {
			if err := sample.Check(model, corpus.ResultOf(sample.Exact(t, model))); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestRefused(t *testing.T) {
	folder := filepath.Join(corpus.Testdata(t), "refused")
	data, err := os.ReadFile(filepath.Join(folder, "causes.json"))
	if err != nil {
		t.Fatal(err)
	}
	var causes map[string]struct {
		Fault   string
		Pattern string `json:"error_matches"`
	}
	if err := json.Unmarshal(data, &causes); err != nil || len(causes) == 0 {
		t.Fatalf("%d causes: %v", len(causes), err)
	}
	for name, cause := range causes {
		t.Run(cause.Fault, func(t *testing.T) {
			path := filepath.Join(folder, name)
			_, err := asset.Load(path)
			if err == nil {
				t.Fatal("the file was accepted")
			}
			t.Log(err)
			reason, named := strings.CutPrefix(err.Error(), path+": ")
			if !named || !regexp.MustCompile("(?i)"+cause.Pattern).MatchString(reason) {
				t.Errorf("got %q, want the file's name and /%s/", err, cause.Pattern)
			}
		})
	}
}
