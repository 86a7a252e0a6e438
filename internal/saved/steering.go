package saved

// A Point is an X and a Z in the world.
type Point [2]float64

// A Steering is what the game wants of motion matching, and how far that has come.
type Steering struct {
	Wanted       Point   `json:"wanted,omitzero"`
	Facing       Point   `json:"facing,omitzero"`
	Path         []Point `json:"path,omitempty"`
	NewPath      bool    `json:"newPath,omitempty"` // Its first point is yet to be moved to the character.
	Velocity     Point   `json:"velocity,omitzero"`
	Acceleration Point   `json:"acceleration,omitzero"`

	Leg         float64   `json:"leg"`
	Stuck       float64   `json:"stuck,omitempty"`
	Played      []Played  `json:"played,omitempty"`
	UntilSearch float64   `json:"untilSearch"`
	Pace        float64   `json:"pace"`
	Turn        float64   `json:"turn,omitempty"`
	WantedTurn  float64   `json:"wantedTurn,omitempty"`
	Jumps       int       `json:"jumps,omitempty"`
	Contacts    uint8     `json:"contacts,omitempty"` // A bit for each foot.
	Lifted      []float32 `json:"lifted,omitempty"`

	Following bool    `json:"following,omitempty"` // The next update is to end Within some distance of Followed.
	Followed  Point   `json:"followed,omitzero"`
	Within    float64 `json:"within,omitempty"`
	Gap       Point   `json:"gap,omitzero"` // What the last update left of the way there.
}

// Played is two runs of a database's frames that are not to be jumped to for some seconds. Each is its first, and the one after its last.
type Played struct {
	Frames [4]int  `json:"frames"`
	Left   float64 `json:"left"`
}
