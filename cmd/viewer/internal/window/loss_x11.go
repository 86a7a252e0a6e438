//go:build linux && !wayland

package window

/*
#cgo LDFLAGS: -lX11
#include <X11/Xlib.h>

extern int viewerRequestFailed(Display *, XErrorEvent *);
extern int viewerConnectionBroke(Display *);
*/
import "C"

import "errors"

// watched is global because Xlib's handlers are.
var watched struct {
	window C.XID
	lost   func(error)
}

// watchForLoss calls lost if the window or its server goes, where Xlib would print its own codes and exit.
func (w *Window) watchForLoss(lost func(error)) (stop func()) {
	watched.window, watched.lost = C.XID(w.glfw.GetX11Window()), lost
	onRequest := C.XSetErrorHandler(C.XErrorHandler(C.viewerRequestFailed))
	onConnection := C.XSetIOErrorHandler(C.XIOErrorHandler(C.viewerConnectionBroke))
	return func() {
		C.XSetErrorHandler(onRequest)
		C.XSetIOErrorHandler(onConnection)
	}
}

// viewerRequestFailed passes over other faults, such as a program that asked for the clipboard and then ended.
//
//export viewerRequestFailed
func viewerRequestFailed(_ *C.Display, fault *C.XErrorEvent) C.int {
	if fault.resourceid == watched.window && (fault.error_code == C.BadWindow || fault.error_code == C.BadDrawable) {
		watched.lost(errors.New("another program destroyed the window"))
	}
	return 0
}

//export viewerConnectionBroke
func viewerConnectionBroke(*C.Display) C.int {
	watched.lost(errors.New("the connection to the display was lost"))
	return 0
}
