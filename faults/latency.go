package faults

import (
	"time"
)

// Latency holds a request back, and then lets it through. If the client leaves first, nothing lands.
type Latency struct {
	Delay Duration `json:"delay,omitempty"` // zero for 100ms
}

func (l *Latency) inject(x *exchange) {
	x.fire()
	if !x.sleep(l.Delay.or(100 * time.Millisecond)) {
		x.drop(false)
		return
	}
	x.pass()
}
