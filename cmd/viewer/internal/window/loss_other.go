//go:build !linux || wayland

package window

// watchForLoss has nothing to watch: only under X11 can another program take a window away.
func (*Window) watchForLoss(func(error)) (stop func()) { return func() {} }
