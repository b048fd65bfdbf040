package faults

import (
	"github.com/skilldrill/skilldrill/engine/executor"
)

// Hang makes a command or function never finish, and nothing lands.
type Hang struct{}

func (*Hang) injectLocal(a *attempt) executor.Result {
	a.fire()
	<-a.ctx.Done()
	return executor.Failed(executor.Interrupted(a.ctx))
}
