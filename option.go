package sinew

import (
	"errors"
	"fmt"
	"math"

	"github.com/sinew/sinew/internal/mix"
)

// An Option adjusts a call that plays, changes or stops a clip. Each call says which it takes.
type Option struct {
	kind   optionKind
	number float64
	clip   *Clip
}

type optionKind uint16

const (
	layerOption optionKind = 1 << iota
	fadeOption
	easedOption
	timeOption
	speedOption
	weightOption
	modeOption
	referenceOption
	instanceOption
	inertialOption

	fadeOptions = fadeOption | easedOption | inertialOption
	whichPlay   = layerOption | instanceOption
	playOptions = whichPlay | timeOption | speedOption | modeOption | referenceOption
)

// On chooses the layer. The default is [Body].
func On(layer Layer) Option { return Option{kind: layerOption, number: float64(layer)} }

// Instance tells apart the plays of one clip in one layer, for a blend that has
// it more than once, such as a walk forwards and backwards. The default is 0.
func Instance(number uint8) Option { return Option{kind: instanceOption, number: float64(number)} }

// Fade cross-fades from what the layer shows now, evenly over some seconds.
// The default is a cut. A fade may interrupt others, which then end no later
// than it does, and the pose does not jump.
func Fade(seconds float64) Option { return Option{kind: fadeOption, number: seconds} }

// EasedFade is a [Fade] that starts and ends gently.
func EasedFade(seconds float64) Option { return Option{kind: easedOption, number: seconds} }

// Inertialize takes the place of a [Fade]. What the layer plays stops at once, and the
// difference from the old pose, in position and in velocity, dies away over some seconds.
// So the new clip answers sooner, and the old one costs nothing more. 0.1 to 0.3 s suits most changes.
//
// The difference is of the whole pose, as all calls up to the next Update leave it. It may interrupt
// fades and other inertializations, and a cut of the same layer ends it. A clip that is not resident gets an [EasedFade].
//
// It also starts from an uploaded pose, and from overrides and constraints that let go in the same frame.
// With [Character.TrackVelocities] on, those keep their velocity too, and their place in the world if the character is moved.
func Inertialize(seconds float64) Option { return Option{kind: inertialOption, number: seconds} }

// At sets the clip's time in seconds. Outside the clip, a loop wraps and [Once] is clamped.
func At(seconds float64) Option { return Option{kind: timeOption, number: seconds} }

// Speed sets how fast the clip plays: 1 by default, 0 to pause, and below that backwards.
func Speed(factor float64) Option { return Option{kind: speedOption, number: factor} }

// Weight sets the clip's weight in its layer, which is 1 by default.
func Weight(weight float32) Option { return Option{kind: weightOption, number: float64(weight)} }

// Loop starts the clip again when it ends, which is the default.
func Loop() Option { return Option{kind: modeOption, number: float64(mix.Loop)} }

// Once holds the clip's end when it is reached. Played backwards, it starts at the end.
func Once() Option { return Option{kind: modeOption, number: float64(mix.Once)} }

// PingPong plays the clip there and back.
func PingPong() Option { return Option{kind: modeOption, number: float64(mix.PingPong)} }

// Reference chooses the pose that an additive layer takes the difference from.
// The default is the clip's own first frame.
func Reference(clip *Clip, seconds float64) Option {
	return Option{kind: referenceOption, number: seconds, clip: clip}
}

func (o *Option) name() string {
	if o.kind == modeOption {
		return []string{mix.Loop: "Loop", mix.Once: "Once", mix.PingPong: "PingPong"}[int(o.number)]
	}
	return map[optionKind]string{
		0: "Option{}", layerOption: "On", instanceOption: "Instance", fadeOption: "Fade", easedOption: "EasedFade",
		timeOption: "At", speedOption: "Speed", weightOption: "Weight", referenceOption: "Reference", inertialOption: "Inertialize",
	}[o.kind]
}

// A request is a call's options, checked. Its clips get their IDs once the character is known.
type request struct {
	mix.Request
	reference *Clip
}

// gather reads options. It needs no rig, so that a writer can do it on any goroutine.
func (r *request) gather(options []Option, allowed optionKind) error {
	*r = request{Request: mix.Request{Weight: 1, Speed: 1}}
	for i := range options {
		option := &options[i]
		if option.kind&allowed == 0 {
			return fmt.Errorf("the option %s does not apply to this call", option.name())
		}
		if err := r.set(option); err != nil {
			return err
		}
	}
	return nil
}

func (r *request) gatherBlend(weight float32, options []Option) error {
	if err := r.gather(options, playOptions); err != nil {
		return err
	}
	option := Weight(weight)
	return r.set(&option)
}

func (r *request) set(option *Option) (err error) {
	number := option.number
	switch option.kind {
	case layerOption:
		r.Layer = uint8(number)
	case instanceOption:
		r.Instance = uint8(number)
	case modeOption:
		r.Set, r.Mode = r.Set|mix.SetMode, mix.Mode(number)
	case fadeOption, easedOption, inertialOption:
		r.Fade, err = ticks("the fade", number)
		r.Eased, r.Inertial = option.kind != fadeOption, option.kind == inertialOption && r.Fade > 0
		if r.Inertial && number > longestInertia {
			err = fmt.Errorf("the inertialization lasts %v s, and the limit is %v", number, longestInertia)
		}
	case timeOption:
		r.Set, r.Time, err = r.Set|mix.SetTime, number, checkFinite("time", number)
	case speedOption:
		r.Set, r.Speed, err = r.Set|mix.SetSpeed, float32(number), checkFinite("speed", number)
	case weightOption:
		r.Set, r.Weight = r.Set|mix.SetWeight, float32(number)
		if !(number >= 0 && number <= maxWeight) {
			err = fmt.Errorf("the weight is %v, but must be from 0 to %v", number, maxWeight)
		}
	case referenceOption:
		r.reference, r.ReferenceTime, err = option.clip, number, checkFinite("reference's time", number)
		if option.clip == nil {
			err = errors.New("the reference clip is nil")
		}
	}
	return err
}

// longestInertia, in seconds, keeps finite the offsets that a velocity leads to.
const longestInertia = 3600

// maxWeight keeps sums of weights, and their squares, finite.
const maxWeight = 1e6

func checkFinite(name string, number float64) error {
	if !(math.Abs(number) <= math.MaxFloat32) {
		return fmt.Errorf("the %s is %v, but must be finite", name, number)
	}
	return nil
}
