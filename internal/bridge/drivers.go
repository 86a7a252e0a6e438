package bridge

// DriversOf returns the drivers of a *sinew.Checkpoint. The root package sets it.
var DriversOf func(checkpoint any) *Drivers

// A Driver is an animator or a stack, whose state is rolled back with its character's.
type Driver interface {
	// Save returns a copy of its state. It uses the memory of an earlier copy, if that is of its own kind.
	Save(earlier State) (State, error)
	// Load takes back a state that its Save returned.
	Load(State)
}

// A State is a driver's copy of its own.
type State interface {
	// Prefetch asks for its memory, which has left the cache by the time that it is used again.
	Prefetch()
}

// Drivers are those of one checkpoint, with their states.
type Drivers struct {
	saved  []savedDriver
	memory [2]savedDriver
}

type savedDriver struct {
	Driver
	state State
}

// Reset empties the list, and keeps the states' memory.
func (d *Drivers) Reset() {
	if d.saved == nil {
		d.saved = d.memory[:]
	}
	d.saved = d.saved[:0]
}

// Prefetch asks for the states' memory.
func (d *Drivers) Prefetch() {
	for i := range d.saved {
		d.saved[i].state.Prefetch()
	}
}

// Add saves a driver.
func (d *Drivers) Add(driver Driver) (err error) {
	if len(d.saved) == cap(d.saved) {
		d.saved = append(d.saved, savedDriver{})[:len(d.saved)]
	}
	d.saved = d.saved[:len(d.saved)+1]
	s := &d.saved[len(d.saved)-1]
	s.Driver = driver
	s.state, err = driver.Save(s.state)
	return err
}

// Has reports whether a driver was saved.
func (d *Drivers) Has(driver Driver) bool {
	for i := range d.saved {
		if d.saved[i].Driver == driver {
			return true
		}
	}
	return false
}

// Load gives each driver its state.
func (d *Drivers) Load() {
	for _, s := range d.saved {
		s.Load(s.state)
	}
}
