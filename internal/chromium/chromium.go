// Package chromium supports tests. It drives a headless Chromium, with WebGPU on a software adapter, by the DevTools protocol.
package chromium

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

var flags = strings.Fields(`--headless --remote-debugging-pipe --no-first-run --no-sandbox --disable-dev-shm-usage --disable-gpu-watchdog
	--enable-unsafe-webgpu --use-webgpu-adapter=swiftshader --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader
	--disable-background-networking --disable-component-update --no-proxy-server`)

// onlyThisMachine keeps the browser's own services off the network.
const onlyThisMachine = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

// A Tab is the one tab of a browser of its own. One goroutine at a time uses it.
type Tab struct {
	process  *exec.Cmd
	profile  string
	commands io.WriteCloser
	replies  *bufio.Reader
	console  io.Writer
	session  string
	lastID   int
}

// Parameters are those of a method of the protocol.
type Parameters = map[string]any

// Start starts a browser, which the caller must close. What its pages log goes to console.
func Start(console io.Writer) (_ *Tab, err error) {
	t := &Tab{console: console}
	theirCommands, commands, commandErr := os.Pipe()
	replies, theirReplies, replyErr := os.Pipe()
	t.profile, err = os.MkdirTemp("", "chromium")
	if err := errors.Join(commandErr, replyErr, err); err != nil {
		return nil, err
	}
	t.commands, t.replies = commands, bufio.NewReader(replies)
	t.process = exec.Command("chromium", append(flags, onlyThisMachine, "--user-data-dir="+t.profile, "about:blank")...)
	t.process.ExtraFiles = []*os.File{theirCommands, theirReplies}
	if err = errors.Join(t.process.Start(), theirCommands.Close(), theirReplies.Close()); err == nil {
		err = t.attach()
	}
	if err != nil {
		t.Close()
		return nil, fmt.Errorf("starting Chromium: %w", err)
	}
	return t, nil
}

func (t *Tab) attach() error {
	var ids struct{ TargetID, SessionID string }
	if err := t.Call("Target.createTarget", Parameters{"url": "about:blank"}, &ids); err != nil {
		return err
	}
	if err := t.Call("Target.attachToTarget", Parameters{"targetId": ids.TargetID, "flatten": true}, &ids); err != nil {
		return err
	}
	t.session = ids.SessionID
	return errors.Join(t.Call("Runtime.enable", nil, nil), t.Call("Inspector.enable", nil, nil), t.Call("Page.enable", nil, nil))
}

// Close ends the browser, which quits when its pipe closes.
func (t *Tab) Close() {
	_ = t.commands.Close()
	_ = t.process.Wait()
	_ = os.RemoveAll(t.profile)
}

// A message is a reply or an event.
type message struct {
	ID     int
	Result json.RawMessage
	Error  *struct{ Message string }
	Method string
	Params struct{ Args []struct{ Value any } }
}

// until reads messages up to one that is wanted.
func (t *Tab) until(wanted func(message) bool) (message, error) {
	for {
		var m message
		text, err := t.replies.ReadBytes(0)
		if err == nil {
			err = json.Unmarshal(text[:len(text)-1], &m)
		}
		switch {
		case err != nil || wanted(m):
			return m, err
		case m.Method == "Inspector.targetCrashed":
			return m, errors.New("the page crashed")
		case m.Method == "Runtime.consoleAPICalled":
			for _, logged := range m.Params.Args {
				fmt.Fprintln(t.console, logged.Value)
			}
		}
	}
}

// Call calls a method of the protocol, and decodes its result unless that is nil.
func (t *Tab) Call(method string, parameters Parameters, result any) error {
	t.lastID++
	command, err := json.Marshal(struct {
		ID      int        `json:"id"`
		Session string     `json:"sessionId,omitempty"`
		Method  string     `json:"method"`
		Params  Parameters `json:"params,omitempty"`
	}{t.lastID, t.session, method, parameters})
	if err != nil {
		return err
	}
	if _, err := t.commands.Write(append(command, 0)); err != nil {
		return err
	}
	reply, err := t.until(func(m message) bool { return m.ID == t.lastID })
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", method, err)
	case reply.Error != nil:
		return fmt.Errorf("%s: %s", method, reply.Error.Message)
	case result == nil:
		return nil
	}
	return json.Unmarshal(reply.Result, result)
}

// Visit loads a page.
func (t *Tab) Visit(url string) error {
	if err := t.Call("Page.navigate", Parameters{"url": url}, nil); err != nil {
		return err
	}
	return t.Run(`if (document.readyState !== "complete") await new Promise(loaded => addEventListener("load", loaded))`, nil)
}

// Run runs the body of an asynchronous function in the page, and decodes what it returns unless result is nil.
func (t *Tab) Run(body string, result any) error {
	var reply struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	err := t.Call("Runtime.evaluate", Parameters{"expression": "(async () => {" + body + "})()", "awaitPromise": true, "returnByValue": true}, &reply)
	switch {
	case err == nil && reply.ExceptionDetails != nil:
		return errors.New(reply.ExceptionDetails.Exception.Description)
	case err != nil || result == nil:
		return err
	}
	return json.Unmarshal(reply.Result.Value, result)
}
