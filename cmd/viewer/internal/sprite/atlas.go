package sprite

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

const (
	atlasVersion = 1
	atlasApp     = "Sinew"
)

// A Clip is what the frames of a sheet show.
type Clip struct {
	Name     string
	Interval float64 // Between frames, in seconds.
	Loops    bool
	Velocity mgl32.Vec3       // Of the pivot, in metres a second.
	Events   []skeleton.Event // Their times are from the first frame.
}

// An atlas is the "JSON hash" of Aseprite and TexturePacker, and what a game needs beyond that.
type atlas struct {
	Version    int                 `json:"version"`
	Frames     frames              `json:"frames"`
	Animations map[string][]string `json:"animations"`
	Meta       meta                `json:"meta"`

	Clip           string      `json:"clip"`
	Loop           bool        `json:"loop"`
	PixelsPerMetre float64     `json:"pixelsPerMetre"`
	Pitch          float64     `json:"pitch"`
	Pivot          point       `json:"pivot"`
	Directions     []direction `json:"directions"`
	Events         []event     `json:"events"`
}

type (
	point struct {
		X float64 `json:"x"`
		Y float64 `json:"y"`
	}
	size struct {
		W int `json:"w"`
		H int `json:"h"`
	}
	rectangle struct {
		X int `json:"x"`
		Y int `json:"y"`
		size
	}
)

type frame struct {
	Frame            rectangle `json:"frame"`
	Rotated          bool      `json:"rotated"`
	Trimmed          bool      `json:"trimmed"`
	SpriteSourceSize rectangle `json:"spriteSourceSize"`
	SourceSize       size      `json:"sourceSize"`
	Anchor           point     `json:"anchor"`
	Duration         int       `json:"duration"` // In milliseconds.
}

// frames are keyed by their numbers. Some loaders go by the order in the file, so 10 must not come before 2.
type frames []frame

func (all frames) MarshalJSON() ([]byte, error) {
	var entries []string
	for i, f := range all {
		text, err := json.Marshal(f)
		if err != nil {
			return nil, err
		}
		entries = append(entries, fmt.Sprintf(`"%d":%s`, i, text))
	}
	return []byte("{" + strings.Join(entries, ",") + "}"), nil
}

type meta struct {
	App       string `json:"app"`
	Version   string `json:"version"`
	Image     string `json:"image"`
	Format    string `json:"format"`
	Size      size   `json:"size"`
	Scale     string `json:"scale"`
	FrameTags []tag  `json:"frameTags"`
}

type tag struct {
	Name      string `json:"name"`
	From      int    `json:"from"`
	To        int    `json:"to"`
	Direction string `json:"direction"`
}

type direction struct {
	Name     string  `json:"name"`
	Angle    float64 `json:"angle"`
	Velocity point   `json:"velocity"` // In pixels a second.
}

type event struct {
	Name  string `json:"name"`
	Frame int    `json:"frame"`
}

// AtlasPath returns where the atlas of a sheet goes.
func AtlasPath(sheet string) string { return strings.TrimSuffix(sheet, filepath.Ext(sheet)) + ".json" }

// IsAtlas reports whether a file is one that Atlas made.
func IsAtlas(data []byte) bool {
	var file struct{ Meta struct{ App string } }
	return json.Unmarshal(data, &file) == nil && file.Meta.App == atlasApp
}

// rounded keeps two decimals, and never gives -0.
func rounded(x float64) float64 { return math.Round(100*x)/100 + 0 }

// Atlas returns the file that describes the sheet, which is saved under a name beside it.
func (l *Layout) Atlas(name string, clip Clip) ([]byte, error) {
	a := atlas{
		Version: atlasVersion, Animations: map[string][]string{}, Events: []event{},
		Meta: meta{App: atlasApp, Version: strconv.Itoa(atlasVersion), Image: name, Format: "RGBA8888", Size: size{l.sheet.Rect.Dx(), l.sheet.Rect.Dy()}, Scale: "1"},
		Clip: clip.Name, Loop: clip.Loops, Pitch: rounded(l.Pitch), Pivot: point{float64(l.pivot.X), float64(l.pivot.Y)},
	}
	a.PixelsPerMetre, _ = strconv.ParseFloat(fmt.Sprintf("%.6g", l.scale), 64)
	for d := range l.Directions {
		l.describe(&a, d, clip)
	}
	for _, e := range clip.Events {
		nearest := int(math.Round(e.Time / clip.Interval))
		a.Events = append(a.Events, event{e.Name, nearest % l.frames}) // A loop's end is its first frame.
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", " ")
	err := encoder.Encode(a)
	return text.Bytes(), err
}

// describe adds one direction.
func (l *Layout) describe(a *atlas, d int, clip Clip) {
	angle, cell := rounded(l.angle(d)), size{l.Cell.X, l.Cell.Y}
	name := fmt.Sprint(clip.Name, "-", angle)
	right, up, _ := l.angles(d).Axes()
	velocity := clip.Velocity.Mul(l.scale)
	a.Directions = append(a.Directions, direction{name, angle, point{rounded(float64(velocity.Dot(right))), rounded(float64(-velocity.Dot(up)))}})
	a.Meta.FrameTags = append(a.Meta.FrameTags, tag{name, len(a.Frames), len(a.Frames) + l.frames - 1, "forward"})
	start := func(f int) int { return int(math.Round(1000 * clip.Interval * float64(f))) } // So that rounding does not add up.
	for f := range l.frames {
		at := l.cell(d, f).Min
		a.Animations[name] = append(a.Animations[name], strconv.Itoa(len(a.Frames)))
		a.Frames = append(a.Frames, frame{
			Frame: rectangle{at.X, at.Y, cell}, SpriteSourceSize: rectangle{size: cell}, SourceSize: cell,
			Anchor: point{a.Pivot.X / float64(cell.W), a.Pivot.Y / float64(cell.H)}, Duration: start(f+1) - start(f),
		})
	}
}
