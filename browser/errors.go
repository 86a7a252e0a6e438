//go:build js

package browser

import (
	"cmp"
	"errors"
	"fmt"
	"syscall/js"

	"github.com/sinew/sinew/gpu/driver"
)

// await parks the goroutine until a promise settles.
func await(promise js.Value) (result js.Value, err error) {
	settled := make(chan struct{})
	resolve := js.FuncOf(func(_ js.Value, results []js.Value) any {
		result = results[0]
		close(settled)
		return nil
	})
	defer resolve.Release()
	reject := js.FuncOf(func(_ js.Value, reasons []js.Value) any {
		err = js.Error{Value: reasons[0]}
		close(settled)
		return nil
	})
	defer reject.Release()
	promise.Call("then", resolve, reject)
	<-settled
	return result, err
}

// do makes some calls to the device. It returns what they throw, and watches for
// the errors that come later: those of validation, and those of any other filters.
func (d *Device) do(calls func(), filters ...string) (err error) {
	if d.lost != nil {
		return d.lost
	}
	d.device.Call("pushErrorScope", "validation")
	for _, filter := range filters {
		d.device.Call("pushErrorScope", filter)
	}
	defer func() {
		for range 1 + len(filters) {
			d.openScopes++
			d.device.Call("popErrorScope").Call("then", d.onScopeEnd, d.onScopeEnd)
		}
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = thrown
		default:
			panic(thrown)
		}
	}()
	calls()
	return nil
}

// create is do for calls that make an object.
func (d *Device) create(calls func() js.Value, filters ...string) (driver.Resource, error) {
	created := new(Object)
	if err := d.do(func() { created.Value = calls() }, filters...); err != nil {
		return nil, err
	}
	return created, nil
}

// endScope takes the result of an error scope, which is null if all was well.
func (d *Device) endScope(result js.Value) {
	switch {
	case !result.Truthy():
	case result.InstanceOf(js.Global().Get("GPUOutOfMemoryError")):
		d.lose(driver.ErrOutOfMemory) // The buffer is in use by now, and its contents are gone.
	case d.late == nil:
		d.late = errors.New(result.Get("message").String())
	}
	d.openScopes--
	select {
	case d.scopeEnded <- struct{}{}:
	default:
	}
}

func (d *Device) awaitScopes() {
	for d.openScopes > 0 {
		<-d.scopeEnded
	}
}

func (d *Device) lose(why error) {
	if d.lost == nil {
		d.lost = fmt.Errorf("%w: %w", driver.ErrLost, why)
	}
}

func (d *Device) takeError() error {
	err := cmp.Or(d.lost, d.late)
	d.late = nil
	return err
}

// finish waits for a promise, and for the errors of all the calls before it, which are more likely the cause.
func (d *Device) finish(promise js.Value) error {
	_, err := await(promise)
	d.awaitScopes()
	return cmp.Or(d.takeError(), err)
}
