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
		_, err := createTemporary(filepath.Dir(path) + "/")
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

func TestReadOnlyFileIsRefused(t *testing.T) {
	path := oldFile(t)
	if err := os.Chmod(path, 0o444); err != nil {
		t.Fatal(err)
	}
	if err := Write(path, []byte("new")); !errors.Is(err, errReadOnly) {
		t.Errorf("got %v", err)
	}
	wantOnly(t, path, "old")
}

func TestDanglingLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(os.MkdirAll("deep/links", 0o777), os.Mkdir("deep/out", 0o777), os.Symlink("deep/links", "short"),
		os.Symlink("second", "deep/links/first"), os.Symlink("../out/file", "deep/links/second"), os.Symlink("loop", "loop"))
	if err != nil {
		t.Fatal(err)
	}
	if err := Write("short/first", []byte("new")); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, "deep/out/file", "new")
	if Write("loop", nil) == nil {
		t.Error("a link to itself was replaced")
	}
}

func TestOnlyAbandonedTemporaryFilesAreCleared(t *testing.T) {
	path := oldFile(t)
	folder, _ := filepath.Split(path)
	killed, errKilled := createTemporary(folder)
	running, errRunning := createTemporary(folder)
	if err := errors.Join(errKilled, errRunning, killed.Close(), Write(path, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(running.Close(), os.Remove(running.Name())); err != nil {
		t.Errorf("a write that was under way lost its file: %v", err)
	}
	wantOnly(t, path, "new")
}
