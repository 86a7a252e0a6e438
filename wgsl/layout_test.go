package wgsl

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/internal/shader"
	"github.com/sinew/sinew/skeleton"
)

// source returns every kernel, one after another.
func source() string { return strings.Join(slices.Collect(maps.Values(shader.Kernels())), "\n") }

// A member is a field of a struct, in a form that both languages can give.
type member struct {
	name         string
	offset, size int
	float        bool
}

// The size and alignment of each type, from the WGSL specification.
var layouts = map[string][2]int{
	"u32": {4, 4}, "f32": {4, 4}, "vec2u": {8, 8}, "vec4f": {16, 16},
	"array<vec4f, 48>": {768, 16}, "array<vec4f, 8>": {128, 16}, "array<vec4u, 128>": {2048, 16},
}

func wgslMembers(t *testing.T, name string) (members []member, size int) {
	body := regexp.MustCompile(`(?s)struct ` + name + ` \{(.*?)\}`).FindStringSubmatch(source())
	if body == nil {
		t.Fatalf("there is no struct %s", name)
	}
	widest := 1
	for _, field := range regexp.MustCompile(`(?m)(\w+): (.*?),( //.*)?$`).FindAllStringSubmatch(body[1], -1) {
		layout := layouts[field[2]]
		size = (size + layout[1] - 1) / layout[1] * layout[1]
		members = append(members, member{strings.ReplaceAll(field[1], "_", ""), size, layout[0], strings.Contains(field[2], "f")})
		size, widest = size+layout[0], max(widest, layout[1])
	}
	return members, (size + widest - 1) / widest * widest
}

func goMembers(of reflect.Type, base int) (members []member) {
	for field := range of.Fields() {
		element := field.Type
		for element.Kind() == reflect.Array {
			element = element.Elem()
		}
		if offset := base + int(field.Offset); field.Anonymous {
			members = append(members, goMembers(field.Type, offset)...)
		} else if field.Name != "_" {
			members = append(members, member{strings.ToLower(field.Name), offset, int(field.Type.Size()), element.Kind() == reflect.Float32})
		}
	}
	return members
}

func TestStructsMatchGo(t *testing.T) {
	for _, value := range []any{
		frame.Uniforms{}, frame.Record{}, frame.Play{}, frame.RigHeader{}, frame.PartHeader{},
		frame.BindingHeader{}, frame.Link{}, frame.Job{}, frame.Draw{}, frame.ListJob{}, pack.Header{},
	} {
		of := reflect.TypeOf(value)
		if got, size := wgslMembers(t, of.Name()); !slices.Equal(got, goMembers(of, 0)) || size != int(of.Size()) {
			t.Errorf("%s is %d bytes in WGSL and %d in Go:\n%v\n%v", of.Name(), size, of.Size(), got, goMembers(of, 0))
		}
	}
}

// The back end gives the cursors a buffer as large as that of the plays.
func TestCursorIsAsLargeAsAPlay(t *testing.T) {
	if _, size := wgslMembers(t, "Cursor"); size != int(reflect.TypeFor[frame.Play]().Size()) {
		t.Errorf("a cursor is %d bytes", size)
	}
}

// Headers in a heap of words are loaded field by field.
func TestLoadersReadEveryWordInOrder(t *testing.T) {
	for _, name := range []string{"RigHeader", "PartHeader", "Link", "Header", "Draw", "ListJob"} {
		members, _ := wgslMembers(t, name)
		call := regexp.MustCompile(`(?s)return ` + name + `\((.*?);`).FindString(source())
		offsets := regexp.MustCompile(`at \+ (\d+)u`).FindAllStringSubmatch(call, -1)
		for i := range max(len(members), len(offsets)) {
			if len(offsets) != len(members) || offsets[i][1] != strconv.Itoa(i) {
				t.Fatalf("%s has %d words, but is loaded by %s", name, len(members), call)
			}
		}
	}
}

func TestConstantsMatchGo(t *testing.T) {
	words := func(value any) int { return int(reflect.TypeOf(value).Size() / 4) }
	for name, value := range map[string]any{
		"SKINNING": frame.Skinning, "HISTORY": frame.History, "FIRST_CULL": frame.FirstCull, "CULLING": frame.Culling, "ALL_HIDDEN": uint32(frame.AllHidden),
		"STARTS_LAYER": frame.StartsLayer, "ADDITIVE": frame.Additive, "REFERENCE": frame.Reference, "PING_PONG": frame.PingPong, "EASED": frame.Eased,
		"MODEL_SPACE": frame.ModelSpace, "MOST_MODEL_SPACE_LAYERS": frame.MostModelSpaceLayers,
		"INERTIAL": frame.Inertial, "DECAY_ROWS": frame.DecayRows, "MORPH_DECAY_ROWS": frame.MorphDecayRows,
		"TRANSLATION": skeleton.Translation, "ROTATION": skeleton.Rotation, "SCALE": skeleton.Scale,
		"UNKEYED": pack.Unkeyed, "CONSTANT": pack.Constant, "SAMPLED": pack.Sampled, "EXACT": pack.Exact, "STEPPED": pack.Stepped, "KIND_BITS": pack.KindBits, "KIND_MASK": 1<<pack.KindBits - 1, "STEP_SHIFT": pack.StepShift,
		"STEP": skeleton.Step, "CUBIC_SPLINE": skeleton.CubicSpline,
		"CHUNK": frame.Chunk, "LANES": frame.Lanes, "LANE_VECTORS": frame.Vectors(frame.Lanes), "TILE": frame.Tile, "JOINT_STEP": frame.JointStep, "FIRST_MORPH": frame.FirstMorph, "SHAPE_PLANES": frame.ShapePlanes, "ROTATION_UNIT": int64(1 / pack.RotationScale),
		"NO_ANCESTOR": frame.NoAncestor, "ANCESTOR_BITS": frame.AncestorBits, "LINK_WORDS": words(frame.Link{}),
		"HEADER_WORDS": words(pack.Header{}), "LIST_JOB_WORDS": words(frame.ListJob{}), "LIST_RUN": frame.ListRun,
		"LIVE": frame.Live, "POSED": frame.Posed, "MOVED": frame.Moved, "FRESH": frame.Fresh, "STALE": frame.Stale, "MAX_LEVELS": frame.MaxLevels,
		"LEVEL_SHIFT": frame.LevelShift, "VIEW_SHIFT": frame.ViewShift, "SLOT_BITS": frame.SlotBits, "SLOT_MASK": 1<<frame.SlotBits - 1,
		"BINDING_HEADER_WORDS": words(frame.BindingHeader{}), "DRAW_WORDS": words(frame.Draw{}),
	} {
		if want := fmt.Sprintf(`const %s = %d(u|\.0);`, name, value); !regexp.MustCompile(want).MatchString(source()) {
			t.Errorf("the shaders lack %s", want)
		}
	}
}

func TestShadersFitDefaultLimits(t *testing.T) {
	for name, kernel := range shader.Kernels() {
		if count := strings.Count(kernel, "var<storage"); count > 8 || count == 0 {
			t.Errorf("%s binds %d storage buffers", name, count)
		}
	}
}
