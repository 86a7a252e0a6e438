//go:build unix

package atomicfile

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func wantOnly(t *testing.T, path, text string) {
	t.Helper()
	data, _ := os.ReadFile(path)
	if all, _ := os.ReadDir(filepath.Dir(path)); len(all) != 1 || string(data) != text {
		t.Errorf("the folder has %v and the file %q; want it alone, with %q", all, data, text)
	}
}

func oldFile(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	path, link := oldFile(t), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.Symlink(path, link), Write(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, path, "new")
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

// The limit on a file's size stands in for a full disk. It and Exit affect a whole process, so they get one of their own.
func TestUnfinishedWritesLeaveNothing(t *testing.T) {
	const code = 7
	if path := os.Getenv("ATOMICFILE_TEST"); path != "" {
		_, err := create(path + ".unfinished")
		if errors.Join(err, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: 100})) == nil && errors.Is(Write(path, make([]byte, 1000)), syscall.EFBIG) {
			Exit(code)
		}
		t.Fatal("the write did not fail")
	}
	path := oldFile(t)
	child := exec.Command(os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), "ATOMICFILE_TEST="+path)
	if output, _ := child.CombinedOutput(); child.ProcessState.ExitCode() != code {
		t.Fatalf("%s", output)
	}
	wantOnly(t, path, "old")
}
