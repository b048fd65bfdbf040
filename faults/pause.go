package faults

import (
	"sync"
)

// Pause freezes the container as a request arrives. The request waits in its socket, so a write
// lands once the container runs again, even if its client has given up.
type Pause struct {
	For Duration `json:"for,omitempty"` // at most; zero for as long as the client waits
}

func (p *Pause) inject(x *exchange) {
	const forever = 1<<63 - 1
	container := x.proxy.options.Container
	if !command(container.Pause) {
		x.pass()
		return
	}
	x.fire()
	var answer *reply
	var asking sync.WaitGroup
	asking.Go(func() { answer = x.forward() })
	if !x.sleep(p.For.or(forever)) {
		x.left()
	}
	command(container.Unpause)
	asking.Wait()
	x.send(answer)
}
