package faults

import (
	"time"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
)

// Refused closes the port, for all routes at once. A closed port cannot count calls, so a schedule
// that counts works only on attempts behind Proxy.Wrap. A window works for any client, and so does
// always with no route.
type Refused struct{}

func (*Refused) injectLocal(a *attempt) executor.Result {
	a.fire()
	a.proxy.StopListening()
	result := a.inner.Execute(a.ctx, a.call)
	if err := a.proxy.ResumeListening(); err != nil {
		return executor.Failed(failure.New(failure.Misconfigured, "%v", err))
	}
	return result
}

// byClock closes the port on a schedule that does not depend on calls.
func (*Refused) byClock(p *Proxy, fault Fault) {
	s := fault.Schedule
	if s.countsCalls() || !s.hasWindow() && (!s.Always || fault.Route != "") {
		return
	}
	reach := func(offset Duration) bool {
		return Sleep(p.life, time.Until(p.scheduler.started.Add(time.Duration(offset))))
	}
	if s.From == 0 {
		p.StopListening() // before any client can know the port
	}
	p.timers.Go(func() {
		if s.From > 0 && reach(s.From) {
			p.StopListening()
		}
		if s.Until > 0 && reach(s.Until) {
			_ = p.ResumeListening() // the ledger then shows a port that stayed closed
		}
	})
}
