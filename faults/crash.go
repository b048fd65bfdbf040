package faults

import (
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
)

// Crash makes a command or function die.
type Crash struct {
	Late bool `json:"late,omitempty"` // after it has done its work, as in a lost reply
}

func (c *Crash) injectLocal(a *attempt) executor.Result {
	if c.Late {
		if result := a.run(); result.Status != executor.Success {
			return result
		}
	}
	a.fire()
	return executor.Failed(failure.New(failure.Crashed, "the skill crashed"))
}
