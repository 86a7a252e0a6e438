package sinew

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/internal/cpu"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/handle"
	"github.com/sinew/sinew/internal/pace"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/internal/residency"
	"github.com/sinew/sinew/internal/schedule"
)

// A Config sets a service up. The zero value runs on the CPU, on every core.
type Config struct {
	// Backend evaluates the characters; see package wgpu. Nil means the CPU.
	Backend Backend
	// Workers is how many goroutines the CPU back end and the packing of clips use. 0 means GOMAXPROCS.
	Workers int
	// Output says what a frame works out beside the palettes.
	Output Output
	// OutputLimit is the most bytes that palettes and vertices may take. 0 means 4 GiB.
	OutputLimit int64
	// Tolerance is how far packing may move a joint or a vertex, as a share of
	// the model's extent. 0 means 2e-4, which is 0.4 mm on a person.
	Tolerance float32
	// ClipBudget is how many bytes of packed clips stay resident; see [Service.Want].
	// Clips that characters play are loaded even if they exceed it. 0 keeps every clip.
	ClipBudget int
	// LoadsPerFrame is how many clips may start loading in a frame, or be loading at once. 0 means 4.
	LoadsPerFrame int

	_ [0]func() // A Config cannot be compared, so that it may gain fields of any type.
}

func (c *Config) validate() error {
	count := func(field string, value int64) error {
		if value < 0 {
			return fmt.Errorf("%s is %d, but must not be negative", field, value)
		}
		return nil
	}
	return errors.Join(
		count("Config.Workers", int64(c.Workers)), count("Config.OutputLimit", c.OutputLimit), count("Config.ClipBudget", int64(c.ClipBudget)),
		count("Config.LoadsPerFrame", int64(c.LoadsPerFrame)), checkShare("Config.Tolerance", c.Tolerance),
	)
}

// A Service owns rigs and characters, and brings them up to date once a frame.
type Service struct {
	config       Config
	views        frame.Views // For the next Update.
	paces        pace.Tracker
	viewMatrices [frame.MaxViews]mgl32.Mat4
	tables       *frame.Tables
	pool         *command.Pool
	host         *cpu.Host       // It answers questions about poses.
	evaluator    frame.Evaluator // Nil once closed.

	handles    handle.Table
	characters []character // By slot.
	rigs       []*Rig
	props      []string // By PropID, less 1.
	library    residency.Library
	inbox      inbox
	faults     faults
	newStacks  newStacks
	pending
	lastFrame FrameStats
	failed    bool // The back end could not evaluate the last frame.
	hasBounds bool // That frame had a view, or Output.Bounds.

	// Scratch.
	stepped   shownPose
	encoded   []frame.Play
	merged    []frame.Override
	uploading []mgl32.Vec4
}

// pending lists the characters that a frame has work for, so that it costs what changed and no more.
type pending struct {
	schedule schedule.Schedule
	dirty    []uint32 // Slots.
	forced   int      // The records that this frame evaluates out of turn.

	waiting  []Character // For a clip to load.
	attached []Character
	tracked  []Character // For their velocities.

	inertializing []Character // Those that have begun to since the last frame.
	finishJob     func(worker, from, to int)
}

// New returns a service, which the caller must close.
func New(config Config) (*Service, error) {
	if err := config.validate(); err != nil {
		return nil, fmt.Errorf("sinew: %w", err)
	}
	if config.OutputLimit == 0 {
		config.OutputLimit = 4 << 30
	}
	if config.Tolerance == 0 {
		config.Tolerance = pack.DefaultTolerance
	}
	if config.LoadsPerFrame == 0 {
		config.LoadsPerFrame = 4
	}
	s := &Service{config: config}
	s.handles.Init()
	if err := s.start(); err != nil {
		return nil, fmt.Errorf("sinew: %w", err)
	}
	return s, nil
}

func (s *Service) start() (err error) {
	s.tables, s.pool = frame.NewTables(), command.NewPool(min(s.config.Workers, cpu.MostWorkers))
	s.paces = pace.Tracker{Sees: s.mayBeSeen}
	s.tables.Options = s.config.Output.options()
	s.library = residency.Library{
		Tables: s.tables, Pool: s.pool, Budget: s.config.ClipBudget, LoadsPerFrame: s.config.LoadsPerFrame,
		Report: func(err error) { s.report("Update", err) },
	}
	s.host, err = cpu.NewHost(s.tables, s.pool)
	if err == nil {
		err = s.moveTo(s.config.Backend)
	}
	if err != nil {
		s.pool.Close()
	}
	return err
}

// Update applies what writers have written, moves the clock on by dt seconds
// and evaluates the frame. It waits for open writers, and for a GPU only if
// that is more than two frames behind.
//
// The error lists the bad calls and failed loads since the last Update. They do
// not stop the frame; only a bad dt or a failure of the back end does.
func (s *Service) Update(dt float64) error {
	defer s.inbox.reopen()
	s.applyCalls(s.inbox.take())
	if s.evaluator == nil {
		return fmt.Errorf("sinew: Update: %w", ErrClosed)
	}
	start := time.Now()
	step, err := ticks("dt", dt)
	if err == nil {
		err = s.evaluate(step)
	}
	s.lastFrame.Time = time.Since(start)
	s.report("Update", err)
	return s.faults.take()
}

// evaluate is one frame, stage by stage.
func (s *Service) evaluate(step uint64) error {
	t := s.tables
	if s.failed {
		s.reallocateOutput() // If the device was out of memory, this lets go of what removed characters held.
	}
	s.library.Update()
	s.finishChanges()
	if t.SetViews(&s.views) {
		s.reallocateOutput()
	}
	t.ViewMatrices = append(t.ViewMatrices[:0], s.viewMatrices[:s.views.ViewCount]...)
	t.Advance(step)
	s.publishChanges()
	s.host.BeginFrame()
	s.placeAttached()
	t.BeginFrame()
	report, err := s.evaluator.Evaluate(t)
	s.host.EndFrame()
	s.trackMotion()
	s.failed, s.hasBounds = err != nil, err == nil && (s.config.Output.Bounds || t.ViewCount > 0)
	if s.failed {
		return err
	}
	s.lastFrame = FrameStats{
		Evaluated: report.Evaluated, UploadedBytes: report.UploadedBytes, Dispatches: report.Dispatches,
		Compile: report.Compile, Pose: report.Pose, Skin: report.Skin, Cull: report.Cull,
	}
	s.forced = 0
	t.EndFrame()
	s.fitCharacters()
	s.resumeWaiting() // Last, so that no frame differs from the forecasts and constraints that were worked out for it.
	return nil
}

// Reset removes every character, rig and clip, and drops what writers have
// written, so that a saved game loads into a clean service. Prop IDs stay; the view does not.
func (s *Service) Reset() error {
	s.inbox.take()
	defer s.inbox.reopen()
	if s.evaluator == nil {
		return fmt.Errorf("sinew: Reset: %w", ErrClosed)
	}
	s.stop()
	if err := s.start(); err != nil {
		return fmt.Errorf("sinew: Reset: %w", err)
	}
	return nil
}

// Close waits for writers and loaders, and releases everything. The back end
// stays the caller's to close, afterwards. Closing twice does nothing.
func (s *Service) Close() {
	s.inbox.take()
	defer s.inbox.reopen()
	if s.evaluator != nil {
		s.stop()
	}
}

func (s *Service) stop() {
	s.library.Close()
	s.inbox.free()
	s.handles.ReleaseAll()
	for i := range s.characters {
		s.characters[i].pace.Wake()
	}
	s.newStacks.clear()
	for _, rig := range s.rigs {
		*rig = Rig{}
	}
	s.evaluator.Close()
	s.pool.Close()
	s.evaluator, s.tables, s.host, s.library, s.views, s.failed = nil, nil, nil, residency.Library{}, frame.Views{}, false
	s.characters, s.rigs, s.pending, s.lastFrame = nil, nil, pending{}, FrameStats{}
	_ = s.faults.take()
}

// longestTime keeps every sum of times far from overflowing the clock. It is about 30 years.
const longestTime = 1e9

func ticks(name string, seconds float64) (uint64, error) {
	if !(seconds >= 0 && seconds <= longestTime) {
		return 0, fmt.Errorf("%s is %v, but must be a time in seconds that is finite and not negative", name, seconds)
	}
	return uint64(math.Round(seconds * frame.TicksPerSecond)), nil
}
