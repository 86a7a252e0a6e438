package jsonfile_test

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sinew/sinew/internal/jsonfile"
)

type everyKind struct {
	F32   [2]float32
	F64   *float64
	Small int8
	Large uint64
	On    bool
	Texts []string
	None  []int
	Map   map[string][]everyKind
	Any   []any
	Raw   json.RawMessage
}

// Whatever is read is read as encoding/json reads it, and what that takes is refused only for a reason of our own.
func TestDamagedFilesAreReadAsEncodingJSONReadsThem(t *testing.T) {
	const whole = `{"F32":[-0.1e-2,16777217],"F64":1E+3,"Small":-128,"Large":18446744073709551615,"On":true,"Texts":["a\"\u00e9\n",""],"None":[],
		"Map":{"k\/":[{"On":false,"F64":null}],"":null},"Any":[1.5,false,null,"x",{"y":[]}],"Raw":{"a":[0,-1.0e1,"\t",{},true]}}`
	const likely = "{}[],:\"\\ \n\t0019-+.eEtfnu\x01"
	r, read := rand.New(rand.NewPCG(1, 2)), 0
	for round := range 5000 {
		data := []byte(whole)
		for range min(round, 1+r.IntN(2)) {
			at := r.IntN(len(data))
			data = slices.Replace(data, at, at+r.IntN(2), []byte{likely[r.IntN(len(likely))]}[:r.IntN(2)]...)
		}
		var got, want everyKind
		_, err := jsonfile.Decode("f", data, 1, &got)
		wantErr := json.Unmarshal(data, &want)
		if err == nil {
			read++
		}
		if err == nil && (wantErr != nil || !cmp.Equal(got, want)) || err != nil && wantErr == nil && !ownReasons.MatchString(err.Error()) {
			t.Fatalf("%s\ngot %v and %v\nwant %v and %v", data, got, err, want, wantErr)
		}
	}
	if read < 1000 {
		t.Errorf("only %d were read", read)
	}
}

var ownReasons = regexp.MustCompile("no key is named|must have 2 entries|already on line")
