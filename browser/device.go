//go:build js

package browser

import (
	"errors"
	"fmt"
	"syscall/js"

	"github.com/sinew/sinew/gpu/driver"
)

// ErrNoWebGPU is wrapped by the error of [Open] in a browser that has no WebGPU, or no adapter for it.
var ErrNoWebGPU = errors.New("WebGPU is not available")

// A Device is a [driver.Graphics] on a GPUDevice. Its resources are each an [*Object].
type Device struct {
	device, queue js.Value
	owned         bool
	limits        driver.Limits
	staging       js.Value // A Uint8Array that uploads pass through.

	lost       error // It stays.
	late       error // The first that has not been returned yet.
	openScopes int   // Error scopes whose results have not come.
	scopeEnded chan struct{}
	onScopeEnd js.Func
}

// An Object is one of WebGPU's, such as the GPUBuffer of a batch. To draw
// into a GPUTextureView of the page's own, give a [driver.Target] an *Object of it.
type Object struct{ Value js.Value }

// Release destroys a buffer or a texture, since the collectors do not know how large it is.
func (o *Object) Release() {
	if o.Value.Get("destroy").Truthy() {
		o.Value.Call("destroy")
	}
}

func value(r driver.Resource) js.Value { return r.(*Object).Value }

// These stand for JavaScript's literals.
type (
	object = map[string]any
	array  = []any
)

// Open waits for a device with WebGPU's default limits on the fastest adapter. The caller must close it.
func Open() (*Device, error) {
	navigator := js.Global().Get("navigator")
	if !navigator.Truthy() || !navigator.Get("gpu").Truthy() {
		if secure := js.Global().Get("isSecureContext"); secure.Equal(js.ValueOf(false)) {
			return nil, fmt.Errorf("browser: %w: the page must come over HTTPS, or from this machine", ErrNoWebGPU)
		}
		return nil, fmt.Errorf("browser: %w: this browser does not have it, or has it turned off", ErrNoWebGPU)
	}
	adapter, err := await(navigator.Get("gpu").Call("requestAdapter", object{"powerPreference": "high-performance"}))
	if err != nil {
		return nil, fmt.Errorf("browser: %w: %w", ErrNoWebGPU, err)
	}
	if adapter.IsNull() {
		return nil, fmt.Errorf("browser: %w: this browser offers no adapter", ErrNoWebGPU)
	}
	device, err := await(adapter.Call("requestDevice", object{"label": "Sinew"}))
	if err != nil {
		return nil, fmt.Errorf("browser: opening the device: %w", err)
	}
	d := newDevice(device)
	d.owned = true
	return d, nil
}

// Share uses a page's own GPUDevice. Sinew's errors and the page's are kept apart, and Close leaves the device open.
func Share(device js.Value) (*Device, error) {
	if class := js.Global().Get("GPUDevice"); !class.Truthy() || !device.InstanceOf(class) {
		return nil, fmt.Errorf("browser: Share: %v is not a GPUDevice", device)
	}
	return newDevice(device), nil
}

func newDevice(device js.Value) *Device {
	limits := device.Get("limits")
	d := &Device{
		device: device, queue: device.Get("queue"), staging: newBytes(0), scopeEnded: make(chan struct{}, 1),
		limits: driver.Limits{
			BufferSize:  min(limits.Get("maxStorageBufferBindingSize").Int(), limits.Get("maxBufferSize").Int()),
			TextureSize: limits.Get("maxTextureDimension2D").Int(),
		},
	}
	d.onScopeEnd = js.FuncOf(func(_ js.Value, results []js.Value) any {
		d.endScope(results[0])
		return nil
	})
	go func() {
		info, _ := await(device.Get("lost")) // It is never rejected.
		d.lose(errors.New(info.Get("message").String()))
	}()
	return d
}

// Value returns the GPUDevice.
func (d *Device) Value() js.Value { return d.device }

// Close waits for the device, and destroys it if [Open] made it. From then on it counts as lost.
func (d *Device) Close() {
	d.lose(errors.New("it was closed"))
	d.awaitScopes()
	d.onScopeEnd.Release()
	if d.owned {
		d.device.Call("destroy")
	}
}

// Limits implements [driver.Device].
func (d *Device) Limits() driver.Limits { return d.limits }

// BeginFrame implements [driver.Device]. It never waits: the browser paces the frames.
func (d *Device) BeginFrame() error { return d.takeError() }

// Wait implements [driver.Device].
func (d *Device) Wait() error {
	if d.lost != nil {
		return d.lost
	}
	return d.finish(d.queue.Call("onSubmittedWorkDone"))
}
