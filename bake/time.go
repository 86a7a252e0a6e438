package bake

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sinew/sinew/skeleton"
)

// A Time is a moment of a clip, from 0. In JSON it is a number of seconds, or of frames as "12f".
type Time struct {
	Value    float64
	InFrames bool
}

// Set reads "0.5" or "12f", so that a Time can be a flag's value.
func (t *Time) Set(text string) error {
	number, inFrames := strings.CutSuffix(text, "f")
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || value != 0 && !positive(value) {
		return fmt.Errorf("a time is a number of seconds from 0, or of frames as in 12f, and %.40q is neither", text)
	}
	*t = Time{math.Abs(value), inFrames}
	return nil
}

// String returns the text that [Time.Set] reads.
func (t Time) String() string {
	text := strconv.FormatFloat(t.Value, 'f', -1, 64)
	if t.InFrames {
		text += "f"
	}
	return text
}

// MarshalJSON writes seconds as a number, and frames as text.
func (t Time) MarshalJSON() ([]byte, error) {
	if t.InFrames {
		return json.Marshal(t.String())
	}
	return json.Marshal(t.Value)
}

// UnmarshalJSON reads a number, or text as [Time.Set] does.
func (t *Time) UnmarshalJSON(data []byte) error { return t.Set(strings.Trim(string(data), `"`)) }

var errNoRate = errors.New("its keys are not on even frames, so give the time in seconds, or say how many frames a second it has with fps")

// seconds returns the time in a clip. With a rate of 0, the clip's keys tell what a frame is.
func (t Time) seconds(clip *skeleton.Clip, rate float64) (float64, error) {
	if !t.InFrames || t.Value == 0 {
		return t.Value, nil
	}
	if rate = cmp.Or(rate, FrameRate(clip)); rate == 0 {
		return 0, errNoRate
	}
	// A frame is the key that lies on it, whatever the rounding.
	time := t.Value / rate
	for _, track := range clip.Tracks {
		next, _ := slices.BinarySearch(track.Times, float32(time-0.01/rate))
		if next < len(track.Times) && float64(track.Times[next]) < time+0.01/rate {
			return float64(track.Times[next]), nil
		}
	}
	return time, nil
}
