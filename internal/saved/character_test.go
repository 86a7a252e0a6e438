package saved_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/sinew/sinew/internal/saved"
)

// noteKeys records each field within a value, and whether it has ever been set.
func noteKeys(set map[string]bool, v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		noteKeys(set, v.Elem())
	case reflect.Slice, reflect.Map:
		for _, element := range v.Seq2() {
			noteKeys(set, element)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			name := v.Type().Name() + "." + field.Name
			set[name] = set[name] || !value.IsZero()
			noteKeys(set, value)
		}
	}
}

// A key that no frozen sample has could be renamed unnoticed, and saved games would lose it.
func TestTheSamplesOfSnapshotsHaveEveryKey(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/snapshot-v*.json")
	set := map[string]bool{"Snapshot.Character": false}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		snapshot, err := saved.DecodeSnapshot(data)
		if err != nil {
			t.Fatal(path, err)
		}
		var builtIn saved.BuiltIn
		if data := snapshot.Character.Constraints[saved.BuiltInKey]; data != nil {
			decoder := json.NewDecoder(bytes.NewReader(data))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&builtIn); err != nil {
				t.Fatal(path, err)
			}
		}
		noteKeys(set, reflect.ValueOf(snapshot))
		noteKeys(set, reflect.ValueOf(builtIn))
	}
	for key, isSet := range set {
		if !isSet {
			t.Errorf("no sample has %s", key)
		}
	}
}
