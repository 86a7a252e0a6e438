package sinew

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/skeleton"
)

const snapshotVersion = 1

// A Snapshot is a character's state, keyed by name so that it can be restored
// in another process: its plays, fades, layers, shape, overrides, prop, visible
// meshes, rate, value and placement. What it is attached to is left to the game.
// One that was frozen and then changed is saved as those changes make it now.
type Snapshot struct {
	// Extras are saved with it, for others that have state to keep, such as an animator. Each is JSON.
	Extras map[string]json.RawMessage

	character savedCharacter
}

type snapshotFile struct {
	Character savedCharacter             `json:"character"`
	Extras    map[string]json.RawMessage `json:"extras,omitempty"`
}

type savedCharacter struct {
	Placement mgl32.Mat4      `json:"placement"`
	Value     uint32          `json:"value,omitempty"`
	Rate      uint8           `json:"rate"`
	FrozenFor uint64          `json:"frozenFor,omitempty"` // Ticks.
	Prop      string          `json:"prop,omitempty"`
	Hidden    []savedName     `json:"hidden,omitempty"`
	Shape     *savedShape     `json:"shape,omitempty"`
	Layers    []savedLayer    `json:"layers,omitempty"`
	Plays     []savedPlay     `json:"plays,omitempty"`
	Overrides []savedOverride `json:"overrides,omitempty"`
}

// A savedName is a mesh or a clip.
type savedName struct {
	Name    string `json:"name"`
	Nth     int    `json:"nth,omitempty"` // How many before it have the same name.
	InPlace *cut   `json:"inPlace,omitempty"`

	clip *Clip // Within one process, a clip is known whatever it is renamed to.
}

type savedShape struct {
	Morphs      map[string]float32         `json:"morphs,omitempty"`
	Proportions map[string]savedProportion `json:"proportions,omitempty"`
	Floating    bool                       `json:"floating,omitempty"`
}

type savedProportion struct {
	Length float32    `json:"length"`
	Scale  mgl32.Vec3 `json:"scale"`
}

type savedLayer struct {
	Layer  string             `json:"layer"`
	Weight float32            `json:"weight"`
	Masked bool               `json:"masked,omitempty"`
	Mask   map[string]float32 `json:"mask,omitempty"` // The joints whose weight differs from their parent's, or for a root from 0.
}

type savedPlay struct {
	Layer          string     `json:"layer"`
	Clip           *savedName `json:"clip,omitempty"`
	Instance       uint8      `json:"instance,omitempty"`
	Shown          *savedName `json:"shown,omitempty"`
	Reference      *savedName `json:"reference,omitempty"`
	ReferencePhase uint32     `json:"referencePhase,omitempty"`
	Mode           string     `json:"mode"`
	Cycle          float64    `json:"cycle"` // From 0 to 1.
	Duration       float64    `json:"duration"`
	Speed          float32    `json:"speed"`
	Weight         float32    `json:"weight"`
	Fade           *savedFade `json:"fade,omitempty"`
}

type savedFade struct {
	Share   float32 `json:"share"`
	Ticks   float32 `json:"ticks"`
	Left    uint64  `json:"left"`
	Eased   bool    `json:"eased,omitempty"`
	Waiting bool    `json:"waiting,omitempty"` // It starts when the layer's clips are resident.
}

type savedOverride struct {
	Joint       string     `json:"joint"`
	Weight      float32    `json:"weight"`
	Translation mgl32.Vec3 `json:"translation"`
	Rotation    mgl32.Vec4 `json:"rotation"`
	Scale       mgl32.Vec3 `json:"scale"`
}

var modeNames = []string{loop: "loop", once: "once", pingPong: "pingPong"}

// Snapshot returns the character's state.
func (h Character) Snapshot() (*Snapshot, error) {
	c, err := h.get()
	if err != nil {
		return nil, fmt.Errorf("sinew: Snapshot: %w", err)
	}
	saved := c.save()
	for _, p := range saved.Plays {
		for _, name := range []*savedName{p.Clip, p.Shown, p.Reference} {
			if name != nil {
				name.clip = nil
			}
		}
	}
	return &Snapshot{Extras: map[string]json.RawMessage{}, character: saved}, nil
}

// MarshalJSON returns the snapshot as a versioned JSON object, which every later release will read.
func (s Snapshot) MarshalJSON() ([]byte, error) {
	return jsonfile.Encode(snapshotVersion, snapshotFile{s.character, s.Extras})
}

// UnmarshalJSON reads what MarshalJSON wrote. An error changes nothing.
func (s *Snapshot) UnmarshalJSON(data []byte) error {
	file := snapshotFile{Character: savedCharacter{Placement: mgl32.Ident4(), Rate: 1}, Extras: map[string]json.RawMessage{}}
	if _, err := jsonfile.Decode("snapshot", data, snapshotVersion, &file); err != nil {
		return err
	}
	s.character, s.Extras = file.Character, file.Extras
	return nil
}

// Restore gives the character a snapshot's state, from which it goes on with
// the same pose. The rig must have the clips, layers, joints and meshes that the
// snapshot names, in any order. If it lacks one, the error names it and nothing changes.
func (h Character) Restore(snapshot *Snapshot) error {
	if err := h.restore(snapshot); err != nil {
		return fmt.Errorf("sinew: Restore: %w", err)
	}
	return nil
}

func (h Character) restore(snapshot *Snapshot) error {
	c, err := h.get()
	if err != nil {
		return err
	}
	if snapshot == nil {
		return errors.New("the snapshot is nil")
	}
	saved := &snapshot.character
	resolved, err := c.rig.resolve(saved)
	if err != nil {
		return err
	}
	prop := h.service.PropID(saved.Prop)
	held, err := h.spawnProp(prop)
	if err != nil {
		return err
	}
	c = h.find("Restore") // Spawning may have moved it.
	c.strip()
	c.extra().prop, c.extras.held = prop, held
	h.Teleport(saved.Placement)
	return c.restore(resolved)
}

func (c *character) save() savedCharacter {
	r, t := c.rig, c.rig.service.tables
	saved := savedCharacter{Placement: c.placement(), Value: t.Records.Data[c.slot].Value, Rate: c.rate}
	// The plays that made a frozen pose are gone once it has been changed, so the present is saved instead.
	clock := c.poseClock()
	if c.state&(outdated|changed) != 0 && c.state&retake == 0 {
		clock = t.Clock
	}
	for i := range c.plays {
		if p := &c.plays[i]; !p.fading() || p.fadeEnd > clock {
			saved.Plays = append(saved.Plays, c.savePlay(p, clock))
		}
	}
	e := c.extras
	if e == nil {
		return saved
	}
	saved.FrozenFor = t.Clock - clock
	if e.prop != NoProp {
		saved.Prop = r.service.props[e.prop-1]
	}
	for m := 0; e.hiddenAt.Len > 0 && m < len(r.Model().Meshes); m++ {
		if !c.shows(m) {
			saved.Hidden = append(saved.Hidden, nameOf(r.meshNames(), m))
		}
	}
	if e.shape != nil {
		saved.Shape = &savedShape{e.shape.shape.Morphs, map[string]savedProportion{}, e.shape.shape.Floating}
		for name, proportion := range e.shape.shape.Proportions {
			saved.Shape.Proportions[name] = savedProportion(proportion)
		}
	}
	for _, state := range e.layers {
		saved.Layers = append(saved.Layers, r.saveLayer(state))
	}
	for _, o := range e.overrides {
		saved.Overrides = append(saved.Overrides, savedOverride{r.jointNames()[int(o.Joint)], o.Weight, o.Translation, o.Rotation, o.Scale})
	}
	return saved
}

func nameOf(all []string, index int) savedName {
	others := slices.DeleteFunc(slices.Clone(all[:index]), func(name string) bool { return name != all[index] })
	return savedName{Name: all[index], Nth: len(others)}
}

func (r *Rig) saveClip(index uint16) *savedName {
	clip := r.clips[index]
	if clip == nil {
		return nil
	}
	saved, base := &savedName{Name: clip.name, clip: clip}, clip
	if clip.base != nil {
		base, saved.InPlace = clip.base, &cut{clip.cut.Root, clip.cut.Axes}
	}
	for _, other := range r.clips[:base.index] {
		if other != nil && other.base == nil && other.name == base.name {
			saved.Nth++
		}
	}
	return saved
}

func (c *character) savePlay(p *play, clock uint64) savedPlay {
	r := c.rig
	saved := savedPlay{
		Layer: r.layer(p.layer).name, Clip: r.saveClip(p.clip), Reference: r.saveClip(p.reference), ReferencePhase: p.referencePhase,
		Instance: p.instance, Mode: modeNames[p.mode], Cycle: float64(p.cycle(clock)) / (1 << 64), Speed: p.speed, Weight: p.weight,
	}
	if p.shown != p.clip {
		saved.Shown = r.saveClip(p.shown)
	}
	if p.shown != 0 {
		saved.Duration = r.clips[p.shown].duration
	}
	if p.fading() {
		saved.Fade = &savedFade{Share: p.share, Ticks: 1 / p.fadePerTick, Eased: p.eased, Waiting: p.held()}
		if !p.held() {
			saved.Fade.Left = p.fadeEnd - clock
		}
	}
	return saved
}

func (r *Rig) saveLayer(state layerState) savedLayer {
	saved := savedLayer{Layer: r.layer(state.layer).name, Weight: state.weight, Masked: state.mask != nil, Mask: map[string]float32{}}
	if state.mask == nil {
		return saved
	}
	mask := skeleton.Mask(frame.Cast[float32](r.service.tables.Bones.Data[state.mask.address():]))
	for j, joint := range r.Model().Skeleton.Joints {
		if joint.Parent < 0 && mask[j] != 0 || joint.Parent >= 0 && mask[j] != mask[joint.Parent] {
			saved.Mask[r.jointNames()[j]] = mask[j]
		}
	}
	return saved
}
