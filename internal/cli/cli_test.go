package cli

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/demo"
)

func TestExitCodes(t *testing.T) {
	for _, c := range []struct {
		args, says string
		err        error
		code       int
	}{
		{"", "", nil, ExitOK},
		{"", "tool: bad \\u001b[2J file\n", errors.New("bad \x1b[2J file"), ExitInput},
		{"", "", ErrReported, ExitInput},
		{"", "Run 'tool --help'", Usagef("no"), ExitUsage},
		{"--nonsense", "unknown flag", nil, ExitUsage},
		{"--clip a --clip-index 1", "none of the others", nil, ExitUsage},
		{"--clip wlak", "   1  walk\n", nil, ExitInput},
		{"--clip-index 7", "   6  smile\n", nil, ExitInput},
		{"--clip-index 6", "", nil, ExitOK},
		{"interrupt", "", context.Canceled, ExitInterrupted},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		var stderr strings.Builder
		root := &cobra.Command{Use: "tool"}
		clip := AddClipFlags(root)
		root.RunE = func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				cancel()
			}
			_, err := clip.Choose(demo.Character())
			return errors.Join(err, c.err)
		}
		root.SetErr(&stderr)
		if code := Run(ctx, root, strings.Fields(c.args)); code != c.code || !strings.Contains(stderr.String(), c.says) || c.says == "" && stderr.Len() > 0 {
			t.Errorf("%q with %v: got %d and %q, want %d and %q", c.args, c.err, code, &stderr, c.code, c.says)
		}
		cancel()
	}
}

func TestControlCodesSplitOverWrites(t *testing.T) {
	const text, want = "é\x1b\r\u009b\u202e\x9b語\t\n", `é\u001b\u000d\u009b\u202e` + "\ufffd語\t\n"
	var got strings.Builder
	w := &safeWriter{to: &got}
	for i := range len(text) {
		if _, err := w.Write([]byte{text[i]}); err != nil {
			t.Fatal(err)
		}
	}
	if got.String() != want || Printable("a\tb\n") != `a\u0009b\u000a` {
		t.Errorf("got %q, want %q; or a name keeps its breaks", &got, want)
	}
}
