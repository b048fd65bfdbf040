package record

// Unmeasured names the language models that --no-model left out of a run.
type Unmeasured struct {
	Models []string `json:"models"`
	// StandIn is set when builtin was not asked for, and ran only in their place.
	StandIn bool `json:"stand_in,omitempty"`
}
