package recipe

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sinew/sinew/internal/modelfile"
)

// Stamps tell, by path, whether files and folders have changed. They are looked at by polling, which
// also sees through links, over a network, and into a folder that has been deleted and made again.
type Stamps map[string]string

// Add notes a path as it is now, unless it has been noted. It need not exist.
func (s Stamps) Add(path string) {
	if _, noted := s[path]; !noted && !modelfile.IsBuiltIn(path) {
		s[path] = stampOf(path)
	}
}

// stampOf gives a file's size and time, and the names of a folder's models.
func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	if !info.IsDir() {
		return fmt.Sprint(info.Size(), info.Mode(), info.ModTime().UnixNano())
	}
	var stamp strings.Builder
	for _, found := range (&modelfile.Search{Deep: true}).Add(path) {
		stamp.WriteString(found.Name + "\x00")
	}
	return stamp.String()
}

// Wait returns those of some stamps that have changed, as indices, once the writer has left them alone for a moment. It returns none if the context ends.
func Wait(ctx context.Context, all []Stamps) (changed []int) {
	const interval = 200 * time.Millisecond
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var before []Stamps
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		now := make([]Stamps, len(all))
		changed = nil
		for i, stamps := range all {
			now[i] = Stamps{}
			for path := range stamps {
				now[i].Add(path)
			}
			if !maps.Equal(now[i], stamps) {
				changed = append(changed, i)
			}
		}
		if len(changed) > 0 && slices.EqualFunc(now, before, maps.Equal) {
			return changed
		}
		before = now
	}
}
