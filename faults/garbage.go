package faults

import (
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
)

// Garbage lets a command or function do its work, and makes its output unreadable.
type Garbage struct{}

func (*Garbage) injectLocal(a *attempt) executor.Result {
	if result := a.run(); result.Status != executor.Success {
		return result
	}
	a.fire()
	return executor.Failed(failure.New(failure.Malformed, "the skill's output is not JSON"))
}
