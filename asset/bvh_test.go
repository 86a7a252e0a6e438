package asset_test

import (
	"encoding/binary"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/skeleton"
)

const walk = `HIERARCHY
ROOT rig:Hips
{
  OFFSET 7 7 7
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Left Knée
  {
    OFFSET 1.5 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 1 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0 0 0 0
1.5 2 3 90 0 0 90 90 0
`

func lastPositions(model *skeleton.Model) (positions []mgl32.Vec3) {
	pose := skeleton.NewPose(model, 0)
	pose.Sample(model.Clips[0], model.Clips[0].Duration)
	for _, matrix := range pose.Matrices {
		positions = append(positions, matrix.Col(3).Vec3())
	}
	return positions
}

func TestBVH(t *testing.T) {
	model, err := asset.Load(write(t, t.TempDir()+"/stroll.txt", []byte(walk)))
	if err != nil {
		t.Fatal(err)
	}
	joints := model.Skeleton.Joints
	equal(t, []string{joints[0].Name, joints[1].Name, joints[2].Name, model.Clips[0].Name}, []string{"rig:Hips", "Left Knée", "Left Knée_end", "stroll"})
	equal(t, model.Clips[0].Duration, 0.5)
	// Rz * Rx turns the end's +Y to +Z, and Rx * Rz turns it to -X, which the hips turn to -Y.
	equal(t, lastPositions(model), []mgl32.Vec3{{1.5, 2, 3}, {1.5, 3.5, 3}, {1.5, 3.5, 4}})
	reordered := strings.Replace(walk, "3 Zrotation Xrotation", "3 Xrotation Zrotation", 1)
	equal(t, lastPositions(open(t, []byte(reordered)).Model)[2], mgl32.Vec3{1.5, 2.5, 3})
}

func TestBVHPositionsReplaceAnyJointsOffset(t *testing.T) {
	text := strings.NewReplacer("3 Zrotation Xrotation Yrotation", "6 Zposition Xrotation Xposition Yrotation Yposition Zrotation",
		"0 0 0 0 0 0 0 0 0", "0 0 0 0 0 0 0 0 0 0 0 0", "1.5 2 3 90 0 0 90 90 0", "0 0 0 0 0 0 6 0 4 0 5 0").Replace(walk)
	equal(t, lastPositions(open(t, []byte(text)).Model), []mgl32.Vec3{{0, 0, 0}, {4, 5, 6}, {4, 6, 6}})
}

func TestBVHForms(t *testing.T) {
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+walk)))
	keywords := regexp.MustCompile(`[A-Z]{4,}|End Site|Frame.*|[XYZ][a-z]+`)
	want := open(t, []byte(walk)).Model
	for name, text := range map[string]string{
		"CRLF and a mark": "\uFEFF" + strings.ReplaceAll(walk, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(walk, "\n", "\r"),
		"UTF-16":          string(wide),
		"tabs":            strings.NewReplacer("  ", "\t", " 0", "\t0", ": ", ":\t").Replace(walk),
		"lower case":      keywords.ReplaceAllStringFunc(walk, strings.ToLower),
		"blank lines":     "\n" + strings.ReplaceAll(walk, "\n", " \n\n"),
		"no last newline": strings.TrimSpace(walk),
		"exponents":       strings.NewReplacer("1.5", "+15E-1", "90", "9e+01").Replace(walk),
		"decimal commas":  strings.ReplaceAll(walk, ".", ","),
		"close braces":    regexp.MustCompile(`\s*\{\s*`).ReplaceAllString(walk, "{"),
		"rest rotations":  regexp.MustCompile(`OFFSET.*`).ReplaceAllString(walk, "$0 0.0 90 0"),
		"close colons":    strings.ReplaceAll(walk, ": ", ":"),
		"comments":        "# made by a suit\n" + strings.ReplaceAll(walk, "MOTION", "MOTION // two frames"),
		"wrapped frames":  strings.NewReplacer("0 0 0 0 0 0 0", "0 0 0 0 0 0\n0", " 90 90", "\n90 90").Replace(walk),
	} {
		t.Run(name, func(t *testing.T) { equal(t, open(t, []byte(text)).Model, want) })
	}
}

func TestBVHWarnings(t *testing.T) {
	want := open(t, []byte(walk)).Model
	equal(t, open(t, []byte(strings.Replace(walk, "Frames: 2", "Frames: 2000000000000", 1)), "but has 2").Model, want)
	equal(t, open(t, []byte(strings.Replace(walk, "Frames: 2", "Frames: 1", 1)), "has 1 frames, but has 2").Model, want)
	equal(t, open(t, []byte(walk+"1 2 3 4"), "line 21: the last frame is cut short").Model, want)
	equal(t, open(t, []byte(strings.ReplaceAll(walk, "é", "\xe9")), "save it as UTF-8").Model, want)
	hierarchy, _, _ := strings.Cut(walk, "MOTION")
	for _, rest := range []string{"", "MOTION\n", "MOTION\nFrames: 0\nFrame Time: 0\n"} {
		equal(t, open(t, []byte(hierarchy+rest), "no motion").Model, &skeleton.Model{Skeleton: want.Skeleton})
	}
}

func TestBVHFaults(t *testing.T) {
	_, tail, _ := strings.Cut(walk, "End Site")
	for _, c := range []struct{ from, to, want string }{
		{"OFFSET 1.5 0 0", "OFFSET 1.5 0", `line 9: expected a finite number, not "CHANNELS"`},
		{"3 Zrotation", "3 Wrotation", `line 9: expected a channel such as Xposition or Zrotation, not "Wrotation"`},
		{"CHANNELS 3", "CHANNELS 3000000000", "line 9: expected a count of channels"},
		{"}\nMOTION", "MOTION", `line 15: expected OFFSET, CHANNELS, JOINT, End Site or the } of "rig:Hips", not "MOTION"`},
		{"MOTION", "}\nMOTION", `line 16: expected MOTION, not "}"`},
		{"Time: 0.5", "Time: 0", "line 18: expected a frame time"},
		{"90 90 0", "90 NaN 0", `line 20: expected a finite number, not "NaN"`},
		{"90 90 0", "90 1,234.5 0", "line 20: expected a finite number"},
		{"90 90 0", "90 90 0 0", "line 20: the frame has 10 numbers, but the joints have 9 channels"},
		{"0 0 0 0 0 0 0 0 0", "0 0 0 0 0 0 0 0", "line 19: the frame has 8 numbers"},
		{"End Site" + tail, "", "line 9: the file is cut short"},
	} {
		_, err := asset.LoadBytes([]byte(strings.Replace(walk, c.from, c.to, 1)))
		fails(t, err, c.want)
	}
}

func TestBVHPositionsOfZeroCountFromTheOffset(t *testing.T) {
	text := strings.NewReplacer("3 Zrotation Xrotation Yrotation", "6 Xposition Yposition Zposition Zrotation Xrotation Yrotation",
		"0 0 0 0 0 0 0 0 0", "0 0 0 0 0 0 0 0 0 0 0 0", "90 90 0", "0 0 0 90 90 0").Replace(walk)
	equal(t, lastPositions(open(t, []byte(text), "count from each joint's OFFSET").Model), lastPositions(open(t, []byte(walk)).Model))
}

func TestBVHFrameRateTypedAsFrameTime(t *testing.T) {
	for stated, want := range map[string]float64{"120": 1.0 / 120, "29.97": 1 / 29.97, "8.333": 8.333} {
		equal(t, open(t, []byte(strings.Replace(walk, "Time: 0.5", "Time: "+stated, 1)), "line 18: the Frame Time").Model.Clips[0].Duration, want)
	}
}

func TestBVHErrorBlamesAGuessedEncoding(t *testing.T) {
	_, err := asset.LoadBytes([]byte(strings.Replace(walk, "Left Knée", "\x83{\x81[\x83\x93", 1))) // Shift-JIS, with a brace inside a letter.
	fails(t, err, "save it as UTF-8")
}
