package atomicfile

import (
	"cmp"
	"crypto/rand"
	"os"
	"regexp"
	"sync"
)

var temporaryName = regexp.MustCompile(`^\.sinew-[A-Z2-7]{8}\.tmp$`)

// temporaries is what this process knows of temporary files.
var temporaries = struct {
	sync.Mutex
	unfinished map[string]bool // Its own, by path.
	cleared    map[string]bool // The folders that it has searched for those of others.
}{unfinished: map[string]bool{}, cleared: map[string]bool{}}

// createTemporary makes a file that is locked until it is closed. Folder is empty, or ends in a separator.
func createTemporary(folder string) (*os.File, error) {
	temporaries.Lock()
	defer temporaries.Unlock()
	path := folder + ".sinew-" + rand.Text()[:8] + ".tmp"
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	lock(file)
	temporaries.unfinished[path] = true
	return file, nil
}

func forget(path string) {
	temporaries.Lock()
	defer temporaries.Unlock()
	delete(temporaries.unfinished, path)
}

// clearLeftovers removes the temporary files of programs that were killed. It searches
// each folder once, or writing a thousand files would list their folder a thousand times.
func clearLeftovers(folder string) {
	temporaries.Lock()
	defer temporaries.Unlock()
	if temporaries.cleared[folder] {
		return
	}
	temporaries.cleared[folder] = true
	entries, _ := os.ReadDir(cmp.Or(folder, ".")) // The write reports what is wrong with the folder.
	for _, entry := range entries {
		if entry.Type().IsRegular() && temporaryName.MatchString(entry.Name()) {
			removeUnlocked(folder + entry.Name())
		}
	}
}

// Exit removes what unfinished writes have left, and ends the program.
func Exit(code int) {
	temporaries.Lock()
	for path := range temporaries.unfinished {
		os.Remove(path)
	}
	os.Exit(code)
}
