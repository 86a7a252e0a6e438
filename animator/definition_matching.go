package animator

// Matching makes a state choose its clips by motion matching. Several times a second it looks through a database of frames
// for the one that best goes on from the pose and follows [Animator.Steer], and jumps there if that is worth it.
//
// All of a graph's matching states must be on one layer. Every number that is 0 takes its default.
// Their clips are played in place, so with [InPose] the character neither travels nor turns.
type Matching struct {
	// Clips are the stretches that make the database. They must travel, by any joint from the hips up.
	Clips []MatchRange `json:"clips"`
	// Mirror adds the mirror image of each.
	Mirror bool `json:"mirror,omitempty"`
	// Tags say when the ranges with each tag are played.
	Tags []MatchTag `json:"tags,omitempty"`

	// Feet names the ankles, by default those that [Compile] finds.
	Feet []string `json:"feet,omitempty"`
	// Joints are those whose motion is compared. The default is each ankle at 1.25 and 1, and the hips' velocity at 2.
	Joints []MatchJoint `json:"joints,omitempty"`
	// Horizons are the seconds ahead at which trajectories are compared, rising: 1/3, 2/3 and 1 by default.
	Horizons []float64 `json:"horizons,omitempty"`
	// PathWeight and HeadingWeight are those of the places and the headings there: 1.5 and 0.8 by default.
	// More follows the game more closely, and jumps more.
	PathWeight    float64 `json:"pathWeight,omitempty"`
	HeadingWeight float64 `json:"headingWeight,omitempty"`

	// HalfLife is the seconds in which the trajectory gets half-way to a new velocity or facing: 0.25 by default.
	// A change of more than four leg lengths a second takes longer.
	HalfLife float64 `json:"halfLife,omitempty"`
	// Interval is the seconds between searches, 0.1 by default.
	Interval float64 `json:"interval,omitempty"`
	// BlendTime is the seconds over which a jump is inertialized, 0.25 by default.
	BlendTime float64 `json:"blendTime,omitempty"`
	// MinGain is the share of the cost of playing on that a jump must save, below 1: 0.2 by default.
	MinGain float64 `json:"minGain,omitempty"`

	// MaxTurn is how fast a moving character is turned to make up for what the data lacks, in radians a second. Nil means 3.
	MaxTurn *float64 `json:"maxTurn,omitempty"`
	// MaxStretch is the share by which clips are hurried or slowed for the same reason, up to 0.5. Nil means 0.2.
	MaxStretch *float64 `json:"maxStretch,omitempty"`
}

// A MatchRange is a stretch of some clips. Where ranges overlap, their tags and biases add up.
type MatchRange struct {
	// Clip is a name or, if the rig has none such, a pattern in which * stands for any text. That fits the rig's clips, and no aliases.
	Clip string `json:"clip"`
	// From and To are in seconds. A To of 0 is the end.
	From float64 `json:"from,omitempty"`
	To   float64 `json:"to,omitempty"`

	Tags []string `json:"tags,omitempty"`
	// Bias is added to the cost of its frames, so below 0 favours them. A good match costs from 1 to 5.
	Bias float64 `json:"bias,omitempty"`
	// LeaveOut takes it out of the database, whatever other ranges say.
	LeaveOut bool `json:"leaveOut,omitempty"`
}

// A MatchTag ties a tag to parameters. While its conditions hold only frames with the tag are played, and otherwise
// only those without. If no frame suits all the tags at once, those that suit the most are played.
type MatchTag struct {
	Tag  string   `json:"tag"`
	When []string `json:"when"` // As a transition's, but with no triggers.
}

// A MatchJoint gives the weights of a joint's position and velocity. With 0, that one is not compared.
type MatchJoint struct {
	Joint    string  `json:"joint"`
	Position float64 `json:"position,omitempty"`
	Velocity float64 `json:"velocity,omitempty"`
}
