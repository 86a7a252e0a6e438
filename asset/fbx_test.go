package asset_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
)

func TestFBXForms(t *testing.T) {
	s := limb()
	want := s.load(t)
	equal(t, []string{want.Skeleton.Joints[2].Name, want.Skeleton.Morphs[0].Name, want.Clips[0].Name}, []string{"rig:Élbow", "flex", "mixamo.com"})
	equal(t, len(want.Clips), 1)
	// The elbow turns a quarter about a point half way to the tip, and does not take the root's scale. The shape does.
	equal(t, verticesOf(want, 0, 1), []mgl32.Vec3{{0, 0, 0}, {4, 0, 0}, {0, 1.5, 0}})

	text := string(s.text())
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+text)))
	for name, data := range map[string]string{
		"64-bit records":  string(s.encode(7700, binary.LittleEndian)),
		"big-endian":      string(s.encode(7100, binary.BigEndian)),
		"a footer":        string(s.binary()) + "\xfa\xbc\xab\x09",
		"CRLF and a mark": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16":          string(wide),
		"no first line":   strings.TrimPrefix(text, "; FBX 7.4.0 project file"),
		"no FBXVersion":   strings.Replace(text, "FBXVersion", "Other", 1),
		"wrapped arrays":  regexp.MustCompile(`(\d),(\d)`).ReplaceAllString(text, "$1,\n$2"),
		"comments":        strings.ReplaceAll(text, "{\n", "{ ; a \"note\" }\n"),
	} {
		t.Run(name, func(t *testing.T) { equal(t, open(t, []byte(data)).Model, want) })
	}
	equal(t, open(t, []byte(strings.ReplaceAll(text, "É", "\xc9")), "save it as UTF-8").Model, want)
	equal(t, open(t, bytes.ReplaceAll(s.binary(), []byte("Él"), []byte("\x80\xc9l")), "save it as UTF-8").Model.Skeleton.Joints[2].Name, "rig:€Élbow")
}

func TestFBXNamesStayAsTheyAre(t *testing.T) {
	const name = `a::b "c"; {d}, *3`
	s := newScene()
	s.node(name, nil, 0, 0, 0)
	equal(t, s.load(t).Skeleton.Joints[0].Name, name)
}

func TestFBXFaults(t *testing.T) {
	text := string(limb().text())
	for _, c := range []struct{ from, to, want string }{
		{"FBXVersion: 7400", "FBXVersion: 6100", "this is FBX 6.1, and only 7.x is read; export it again as FBX 2011 or later"},
		{"a: 0,1,-3", "a: 0,7,-3", `Model "Skin": a polygon names vertex 7, but the mesh has 3`},
		{"a: 0,0,0,1,0,0,0,2,0", "a: 0,0,0,1,0,0,0,-1.#IND,0", `Model "Skin": vertex 2 is not finite`},
		{"a: 0,0,0,1,0,0,0,2,0", "a: 0,0,0,1,0,0,0,2,5,0", "decimal commas"},
		{"a: 0,0,0,1,0,0,0,2,0", "a: 0,0,0,1,0,0,0,two,0", `line 33: expected a number or }, not "two,0"`},
		{"a: 0,90", "a: 0,inf", `AnimationStack "mixamo.com": AnimationCurve 5000000000018: key 1 is not finite`},
		{"a: 0,90", "a: 0", "it has 2 times for 1 values"},
		{`"", 0, 1, 0`, `"", 0, 1e39, 0`, `Model "rig:Élbow": its Lcl Translation is not finite`},
		{`"", 0, 1, 0`, `"", 0, 1,5, 0`, "decimal commas"},
		{`"OO", 5000000000000, 0`, `"OO", 5000000000000, 5000000000001`, "form a cycle"},
	} {
		_, err := asset.LoadBytes([]byte(strings.Replace(text, c.from, c.to, 1)))
		fails(t, err, c.want)
	}
	_, err := asset.LoadBytes(limb().encode(6100, binary.LittleEndian))
	fails(t, err, "this is FBX 6.1")
	_, err = asset.LoadBytes(bytes.ReplaceAll(limb().binary(), []byte{0}, []byte(" ")))
	fails(t, err, "saved or copied as text")
}

func TestEveryTruncationOfAnFBXIsRefused(t *testing.T) {
	for _, data := range [][]byte{limb().binary(), bytes.TrimSpace(limb().text())} {
		for size := 32; size < len(data); size++ {
			_, err := asset.LoadBytes(data[:size])
			fails(t, err, "cut short")
		}
	}
}

func TestDamageInsideACompressedArrayIsNamed(t *testing.T) {
	s, points := newScene(), make([]float64, 3000)
	for i := range points {
		points[i] = math.Sin(float64(i))
	}
	s.mesh(s.node("blob", nil, 0, 0, 0), points, []int32{0, 1, 2})
	data := s.binary()
	data[len(data)/2]++
	_, err := asset.LoadBytes(data)
	fails(t, err, `Model "blob": Vertices: the compressed array is damaged`)
}

func TestFBXLimits(t *testing.T) {
	const joints = 4 // The elbow has a second, to undo the root's scale.
	for _, data := range [][]byte{limb().binary(), limb().text()} {
		model, keys := open(t, data).Model, int64(0)
		for _, track := range model.Clips[0].Tracks {
			keys += int64(len(track.Times))
		}
		for name, limits := range map[string][2]asset.Limits{
			"DecodedBytes": {{DecodedBytes: 1 << 16}, {DecodedBytes: 1000}},
			"Nodes":        {{Nodes: 3}, {Nodes: 2}},
			"Joints":       {{Joints: joints}, {Joints: joints - 1}},
			"Keys":         {{Keys: keys}, {Keys: keys - 1}},
			"Vertices":     {{Vertices: 3}, {Vertices: 2}},
			"ImageSize":    {{ImageSize: 1}, {ImageSize: -1}},
			"NestingDepth": {{NestingDepth: 4}, {NestingDepth: 3}},
		} {
			if _, err := asset.LoadBytes(data, asset.WithLimits(limits[0])); err != nil {
				t.Errorf("at the limit on %s: %v", name, err)
			}
			_, err := asset.LoadBytes(data, asset.WithLimits(limits[1]))
			fails(t, err, "(Limits."+name+")")
		}
	}
}

func TestFBXRefusalComesBeforeTheMemory(t *testing.T) {
	bomb, endless := newScene(), newScene()
	bomb.mesh(bomb.node("a", nil, 0, 0, 0), make([]float64, 3<<19), []int32{0, 1, 2})
	layer, _ := endless.take("a", 0, 1e8)
	endless.animate(layer, endless.node("a", nil, 0, 0, 0), "Lcl Rotation", keys(linear, 0, 0, 1e8, 1))
	for name, data := range map[string][]byte{
		"a compressed array": bomb.binary(),
		"an array in text":   bomb.text(),
		"years of frames":    endless.binary(),
		"braces":             []byte("; FBX 7.4.0\n" + strings.Repeat("a:{", 1<<20)),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := asset.LoadBytes(data, asset.WithLimits(asset.Limits{DecodedBytes: 8 << 20}))
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, asset.ErrLimit) || taken > 1<<20 {
			t.Errorf("%s: took %d bytes, and gave %v", name, taken, err)
		}
	}
}

// A fuzzer seldom hits on an awkward number in the right place, so this tries them in every place.
func TestEveryNumberOfAnFBXMayBeAnything(t *testing.T) {
	text := limb().text()
	for _, at := range regexp.MustCompile(`[ ,](-?\d+(\.\d+)?)`).FindAllSubmatchIndex(text, -1) {
		for _, value := range []string{"-1", "0", "3", "1e-40", "2147483647", "3e38", "nan"} {
			exercise(t, slices.Concat(text[:at[2]], []byte(value), text[at[3]:]))
		}
	}
}

func TestSharedObjectsCountEachTimeThatTheyAreRead(t *testing.T) {
	s := newScene()
	geometry := s.mesh(s.node("a", nil, 0, 0, 0), triangle).with("Padding", make([]byte, 1<<16))
	limits := asset.WithLimits(asset.Limits{DecodedBytes: 1 << 20})
	if _, err := asset.LoadBytes(s.binary(), limits); err != nil {
		t.Fatal(err)
	}
	for i := range 20 {
		s.connect(geometry, s.node("b", nil, 0, 0, 0).set("GeometricTranslation", float64(i), 0.0, 0.0))
	}
	_, err := asset.LoadBytes(s.binary(), limits)
	fails(t, err, "(Limits.DecodedBytes)")
}
