package export

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/sinew/sinew/cmd/viewer/internal/picture"
)

// MostRate is the most frames a second that an export may have.
const MostRate = 240

// frameRange returns the numbers of the first and the last frame of what plays, at some frames a second.
func (x *Exporter) frameRange(rate float64) (first, last int) {
	from, to := x.exportSpan()
	return int(math.Round(from * rate)), int(math.Round(to * rate))
}

// framePath puts a frame's number before a path's ending, with as many digits as the last frame's.
func framePath(path string, frame, last int) string {
	ending := filepath.Ext(path)
	return fmt.Sprintf("%s-%0*d%s", strings.TrimSuffix(path, ending), max(4, len(fmt.Sprint(last))), frame, ending)
}

// FramePaths returns the files that ExportFrames would write.
func (x *Exporter) FramePaths(path string, rate float64) (paths []string) {
	first, last := x.frameRange(rate)
	for frame := first; frame <= last; frame++ {
		paths = append(paths, framePath(path, frame, last))
	}
	return paths
}

// ExportFrames starts to write a PNG of some size for each frame of what plays, at some frames a second.
// Each is written as it is drawn, so a long take needs no more memory than a short one.
func (x *Exporter) ExportFrames(path string, size image.Point, rate float64) error {
	paths := x.FramePaths(path, rate)
	if err := x.Spare(paths...); err != nil {
		return err
	}
	first, last := x.frameRange(rate)
	timeOf := func(step int) float64 { return float64(first+step) / rate }
	return x.begin(&export{
		path: paths[0], steps: len(paths), stride: 1 / rate, time: timeOf,
		take: func(step int) error {
			drawn, err := x.drawAt(size)
			if err != nil {
				return err
			}
			if x.Counter {
				picture.Stamp(drawn, label(first+step, timeOf(step)))
			}
			return save(paths[step], func() ([]byte, error) {
				if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
					return nil, err
				}
				return picture.PNG(drawn)
			})
		},
		finish: func() {
			text := fmt.Sprintf("Wrote %s to %s, at %g frames a second.", paths[0], filepath.Base(paths[len(paths)-1]), rate)
			for _, beside := range []string{framePath(path, first-1, last), framePath(path, last+1, last)} {
				if _, err := os.Stat(beside); err == nil {
					text += fmt.Sprintf("\n%s is left from an earlier export.", filepath.Base(beside))
				}
			}
			x.Tell(text)
		},
	})
}
