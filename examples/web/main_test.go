package main

import (
	"bytes"
	"encoding/base64"
	"flag"
	"fmt"
	"image"
	"image/png"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/chromium"
	"github.com/sinew/sinew/skeleton"
)

var (
	withChromium = flag.Bool("chromium", false, "run the page in Chromium, as make test-web does")
	screenshot   = flag.String("screenshot", "", "save a picture of the page to this `file`")
)

const width, height = 480, 270

// A visit is the page, open in a tab.
type visit struct {
	*testing.T
	tab *chromium.Tab
}

func (v visit) check(err error) {
	v.Helper()
	if err != nil {
		v.Fatal(err)
	}
}

// await waits for an element to have some text.
func (v visit) await(id, text string) {
	v.Helper()
	var got string
	v.check(v.tab.Run(fmt.Sprintf(`
		const element = document.getElementById(%q);
		for (let i = 0; i < 1200 && !element.textContent.includes(%q); i++) await new Promise(wake => setTimeout(wake, 100));
		return element.textContent`, id, text), &got))
	if !strings.Contains(got, text) {
		v.Fatalf("the page's %s says %q, want %q", id, got, text)
	}
}

func (v visit) drop(name string, data []byte) {
	v.check(v.tab.Run(fmt.Sprintf(`
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([Uint8Array.from(atob(%q), c => c.charCodeAt(0))], %q));
		document.getElementById("drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }))`,
		base64.StdEncoding.EncodeToString(data), name), nil))
}

func (v visit) picture() (image.Image, []byte) {
	var shot struct{ Data []byte }
	v.check(v.tab.Call("Page.captureScreenshot", nil, &shot))
	picture, err := png.Decode(bytes.NewReader(shot.Data))
	v.check(err)
	return picture, shot.Data
}

// compare checks what the GPU made of a character against package skeleton.
func (v visit) compare(index int, model *skeleton.Model) {
	v.Helper()
	const tolerance = 2e-3 // Packing allows 1e-3 on a joint's axes, and the models are under 2 m tall.
	var got struct {
		Error    string
		Clip     int
		Time     float64
		Palette  [][3]mgl32.Vec4
		Vertices []sinew.Vertex
	}
	v.check(v.tab.Run(fmt.Sprintf("return read(%d)", index), &got))
	pose, mesh := skeleton.NewPose(model, 0), model.Meshes[0]
	pose.Sample(model.Clips[got.Clip], got.Time)
	var want skeleton.Vertices
	pose.Skin(&want, mesh, 0)
	matrices := pose.AppendSkinningMatrices(nil, mesh)
	if len(got.Palette) != len(matrices) || len(got.Vertices) != len(want.Positions) {
		v.Fatalf("character %d has %d matrices and %d vertices, want %d and %d. %s", index, len(got.Palette), len(got.Vertices), len(matrices), len(want.Positions), got.Error)
	}
	for i := range 3 * len(matrices) {
		if got, want := got.Palette[i/3][i%3], matrices[i/3].Row(i%3); !(got.Sub(want).Len() < tolerance) {
			v.Fatalf("character %d: row %d of matrix %d is %v, want %v", index, i%3, i/3, got, want)
		}
	}
	for i, want := range want.Positions {
		if got := got.Vertices[i].Position; !(got.Sub(want).Len() < tolerance) {
			v.Fatalf("character %d: vertex %d is at %v, want %v", index, i, got, want)
		}
	}
}

// moved counts the pixels that differ.
func moved(a, b image.Image) (count int) {
	for y := range height {
		for x := range width {
			if a.At(x, y) != b.At(x, y) {
				count++
			}
		}
	}
	return count
}

func TestPage(t *testing.T) {
	if !*withChromium {
		t.Skip("it needs -chromium")
	}
	v := visit{T: t}
	site, err := build()
	v.check(err)
	server := httptest.NewServer(site)
	defer server.Close()
	v.tab, err = chromium.Start(t.Output())
	v.check(err)
	defer v.tab.Close()
	v.check(v.tab.Call("Emulation.setDeviceMetricsOverride", chromium.Parameters{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil))

	v.check(v.tab.Visit(server.URL))
	v.check(v.tab.Run(`document.getElementById("count").value = 3`, nil))
	v.await("shown", "Characters: 3")
	hero := demo.Character()
	v.compare(0, hero)
	before, _ := v.picture()
	v.compare(1, hero)
	after, encoded := v.picture()
	if count := moved(before, after); count < 200 || count > width*height/4 {
		t.Errorf("%d pixels changed, want those of the characters", count)
	}
	if *screenshot != "" {
		v.check(os.WriteFile(*screenshot, encoded, 0o666))
	}

	v.drop("<b>notes.txt", []byte("This is no model."))
	v.await("status", "<b>notes.txt cannot be shown")
	v.compare(2, hero)

	path, fighter := filepath.Join(t.TempDir(), "fighter.glb"), demo.Fighter()
	_, err = asset.Save(path, fighter)
	v.check(err)
	data, err := os.ReadFile(path)
	v.check(err)
	v.drop("fighter.glb", data)
	v.await("status", fmt.Sprintf("clips: %d", len(fighter.Clips)))
	fighter, err = asset.LoadBytes(data)
	v.check(err)
	v.compare(2, fighter)

	v.check(v.tab.Call("Page.addScriptToEvaluateOnNewDocument", chromium.Parameters{"source": "delete Navigator.prototype.gpu"}, nil))
	v.check(v.tab.Visit(server.URL))
	v.await("status", "WebGPU is not available")
}
