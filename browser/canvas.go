//go:build js

package browser

import (
	"errors"
	"fmt"
	"syscall/js"

	"github.com/sinew/sinew/gpu/driver"
)

// A Canvas is a canvas, on the page or off screen, that a device draws into.
type Canvas struct {
	element, context js.Value
	format           driver.Format
}

// NewCanvas sets a canvas up for the device. It must have no other kind of context.
// Its alpha is premultiplied, so the page shows through a transparent scene.
func (d *Device) NewCanvas(element js.Value) (*Canvas, error) {
	if element.Type() != js.TypeObject || !element.Get("getContext").Truthy() {
		return nil, fmt.Errorf("browser: NewCanvas: %v is not a canvas", element)
	}
	format := js.Global().Get("navigator").Get("gpu").Call("getPreferredCanvasFormat").String()
	c := &Canvas{element: element, format: driver.Format(format)}
	err := d.do(func() {
		if c.context = element.Call("getContext", "webgpu"); c.context.Truthy() {
			c.context.Call("configure", object{"device": d.device, "format": format, "alphaMode": "premultiplied"})
		}
	})
	if err == nil && !c.context.Truthy() {
		err = errors.New("the canvas has another kind of context")
	}
	if err != nil {
		return nil, fmt.Errorf("browser: NewCanvas: %w", err)
	}
	return c, nil
}

// Target returns this frame's texture, at the size of the canvas's width and height.
// It holds until the program next waits, when the browser shows it.
func (c *Canvas) Target() driver.Target {
	return driver.Target{
		View: &Object{c.context.Call("getCurrentTexture").Call("createView")}, Format: c.format,
		Width: c.element.Get("width").Int(), Height: c.element.Get("height").Int(),
	}
}

// NextFrame waits until the browser wants a picture, and returns the page's clock in seconds. A hidden page wants none.
func NextFrame() float64 {
	now := make(chan float64, 1)
	wake := js.FuncOf(func(_ js.Value, times []js.Value) any {
		now <- times[0].Float() / 1000
		return nil
	})
	defer wake.Release()
	js.Global().Call("requestAnimationFrame", wake)
	return <-now
}
