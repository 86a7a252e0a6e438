package jsonfile_test

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/internal/textfile"
)

type graph struct {
	Start  string   `json:"start"`
	States []state  `json:"states,omitempty"`
	Below  *graph   `json:"below,omitempty"`
	Notes  any      `json:"notes,omitempty"`
	Side   *side    `json:"side,omitempty"`
	Hidden struct{} `json:"-"`
}

type state struct {
	timing
	Place [2]float32 `json:"place"`
}

type timing struct {
	Loops int `json:"loops"`
}

type side string

func (s *side) UnmarshalText(text []byte) error {
	if *s = side(text); *s != "left" {
		return errors.New("only left will do")
	}
	return nil
}

const text = `{
  "version": 1,
  "start": "départ 🏃 <[1, 2]>",
  "states": [
    {
      "loops": 2,
      "place": [-1, 0.5]
    }
  ]
}
`

var value = graph{Start: "départ 🏃 <[1, 2]>", States: []state{{timing{2}, [2]float32{-1, 0.5}}}}

func wide(order binary.ByteOrder, text string) string {
	data, _ := binary.Append(nil, order, utf16.Encode([]rune(text)))
	return string(data)
}

func TestSavedFormsGiveTheSameValuesAndLines(t *testing.T) {
	for name, form := range map[string]string{
		"plain":           text,
		"mark and CRLF":   "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16LE":        wide(binary.LittleEndian, "\uFEFF"+text),
		"UTF-16BE":        wide(binary.BigEndian, "\uFEFF"+text),
		"UTF-16, no mark": wide(binary.LittleEndian, text),
		"Windows-1252":    strings.NewReplacer("é", "\xe9", "🏃", `\ud83c\udfc3`).Replace(text),
		"whole with .0":   strings.NewReplacer(`: 1,`, `: 1.0,`, `: 2,`, `: 2.00,`).Replace(text),
		"no version":      strings.Replace(text, `"version": 1,`, "", 1),
	} {
		var got graph
		file, err := jsonfile.Decode("g.json", []byte(form), 3, &got)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(value, got, cmp.AllowUnexported(state{})); diff != "" || file.Version != 1 {
			t.Errorf("%s: version %d, and (-want +got):\n%s", name, file.Version, diff)
		}
		cause := errors.New("too far")
		for want, err := range map[string]error{
			"g.json: line 7: states[0].place[1]: too far": file.Fault(cause, "states", 0, "place", 1),
			`g.json: line 5: states[0]["a.b"]: too far`:   file.Fault(cause, "states", 0, "a.b"),
		} {
			if name == "Windows-1252" || name == "UTF-16, no mark" {
				want += " (" + textfile.Guessed + ")"
			}
			if err.Error() != want || !errors.Is(err, cause) {
				t.Errorf("%s: got %q, want %q", name, err, want)
			}
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"loops"`, `"lops"`, `line 6: states[0]: no key is named "lops"; the nearest: "loops"`},
		{`"start"`, `"Start"`, `line 3: no key is named "Start"; the nearest: "start"`},
		{`"start"`, `"Hidden": {}, "start"`, `no key is named "Hidden"`},
		{`"loops": 2`, `"version": 1`, `no key is named "version"`},
		{`"place"`, `"loops": 3, "place"`, `line 7: states[0]: the key "loops" is already on line 6`},
		{`"loops": 2`, `"loops": 2.5`, "line 6: states[0].loops: it must be a whole number, not 2.5"},
		{`"loops": 2`, `"loops": 2.050`, "it must be a whole number, not 2.050"},
		{`"loops": 2`, `"loops": {}`, "it must be a whole number, not an object"},
		{`0.5]`, `0.5, 1]`, "line 7: states[0].place: it must have 2 entries, not 3"},
		{`0.5]`, `null]`, "states[0].place[1]: it must be a finite number, not null"},
		{`"start"`, `"side": "up", "start"`, "line 3: side: only left will do"},
		{`"start"`, `"side": 1, "start"`, "side: it must be text in quotes, not 1"},
		{`0.5]`, `0.5],`, "line 7: the JSON is not valid: a comma must not follow"},
		{`0.5]`, `NaN]`, "line 7: the JSON is not valid: a number is not finite"},
		{`2,`, `2, // twice`, "line 6: the JSON is not valid: it cannot have comments"},
		{`"version": 1`, `"new": 1, "version": 4`, "line 2: version: the file has version 4, and this release of Sinew reads up to 3"},
		{`"version": 1`, `"version": "1"`, "version: it must be a whole number from 1"},
		{"]\n}\n", "]", "line 9: the JSON is cut short"},
		{text, text + text, "line 11: the JSON is not valid"},
		{text, "[]", "must be one object"},
		{text, " \n", "empty"},
		{text, strings.Repeat(`{"below":`, 300) + "null" + strings.Repeat("}", 300), "nesting is over the limit"},
	} {
		_, err := jsonfile.Decode("g.json", []byte(strings.Replace(text, c.from, c.to, 1)), 3, new(graph))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestWriting(t *testing.T) {
	for want, value := range map[string]any{text: value, "{\n  \"version\": 1\n}\n": struct{}{}} {
		if got, err := jsonfile.Encode(1, value); string(got) != want {
			t.Errorf("got %s and %v, want %s", got, err, want)
		}
	}
	path := filepath.Join(t.TempDir(), "g.json")
	var got graph
	if err := jsonfile.Write(path, 2, value); err != nil {
		t.Fatal(err)
	}
	if file, err := jsonfile.Read(path, 2, &got); err != nil || file.Version != 2 || got.Start != value.Start {
		t.Errorf("read back %v, with %v", got, err)
	}
}

func TestCompactFilesAreOneLine(t *testing.T) {
	entries := map[string]json.RawMessage{"b": []byte("[1,\r\n 2]"), `a"`: []byte(`{"x": 1}`), "c": nil}
	const want = `{"version":3,"start":"s","more":{"a\"":{"x": 1},"b":[1,2],"c":null}}`
	if got, err := jsonfile.CompactWith(3, graph{Start: "s"}, "more", entries); string(got) != want {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
	for _, bad := range []string{"", "[1", "1 2", `"\x"`} {
		entries["b"] = []byte(bad)
		if got, err := jsonfile.CompactWith(3, graph{}, "more", entries); err == nil || !strings.Contains(err.Error(), `more: "b"`) {
			t.Errorf("for %q, got %s and %v", bad, got, err)
		}
	}
}

func ExampleDecode() {
	var settings struct {
		Speed float32 `json:"speed"`
	}
	_, err := jsonfile.Decode("walk.json", []byte("{\n\"sped\": 2}"), 1, &settings)
	fmt.Println(err)
	// Output: walk.json: line 2: no key is named "sped"; the nearest: "speed", "version"
}
