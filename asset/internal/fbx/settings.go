package fbx

import (
	"bytes"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// settings are what holds for the whole file.
type settings struct {
	metres         float64    // In one of the file's units.
	axes           mgl64.Mat3 // From the file's axes to glTF's. It may mirror.
	frameRate      float64
	ticksPerSecond float64
	fromBlender    bool
}

// frameRates are by the value of TimeMode. That of customRate is in another property.
var frameRates = [...]float64{30, 120, 100, 60, 50, 48, 30, 30, 30 / 1.001, 30 / 1.001, 25, 24, 1000, 24 / 1.001, 30, 96, 72, 60 / 1.001, 120 / 1.001}

const customRate = 14

func (r *reader) readSettings() {
	header := r.file.Root().Child("FBXHeaderExtension")
	r.fromBlender = bytes.HasPrefix(header.Child("Creator").Bytes(), []byte("Blender"))

	// Since FBX 2019.5, a file may choose a coarser tick.
	const usualTick = 127
	r.ticksPerSecond = 46186158000
	if tick := header.Child("OtherFlags").Child("TCDefinition"); tick.Exists() && tick.Int() != usualTick && header.Child("FBXHeaderVersion").Int() >= 1004 {
		r.ticksPerSecond = 141120000
	}

	p := ownProperties(r.file.Root().Child("GlobalSettings"))
	centimetres := p.number("UnitScaleFactor", 1)
	if !(centimetres >= 1e-9 && centimetres <= 1e9) {
		r.Warnf("the file's unit is %v cm, and is taken to be 1 cm", centimetres)
		centimetres = 1
	}
	r.metres = centimetres / 100

	r.frameRate = frameRates[0]
	switch mode, custom := p.integer("TimeMode", 0), p.number("CustomFrameRate", 0); {
	case mode == customRate && custom >= 1 && custom <= 1000:
		r.frameRate = custom
	case mode >= 0 && mode < int64(len(frameRates)):
		r.frameRate = frameRates[mode]
	}

	for row, name := range []string{"CoordAxis", "UpAxis", "FrontAxis"} {
		if axis := p.integer(name, int64(row)); axis >= 0 && axis < 3 {
			r.axes.Set(row, int(axis), math.Copysign(1, p.number(name+"Sign", 1)))
		}
	}
	if r.axes.Det() == 0 {
		r.Warnf("the file's up, front and side are not three different axes, so Y is taken to be up")
		r.axes = mgl64.Ident3()
	}
}
