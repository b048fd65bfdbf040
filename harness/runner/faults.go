package runner

import (
	"net/http"
	"net/url"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
)

// breakModel puts the run's faults between a lane and its endpoint.
func (l *lane) breakModel() error {
	target, err := url.Parse(l.endpoint.Config.BaseURL)
	if err != nil || len(l.options.Faults) == 0 {
		return err
	}
	l.proxy, err = faults.Listen(faults.Options{
		Backend: faults.Forward(target), Faults: l.options.Faults, Seed: l.options.Seed,
		Route: func(*http.Request, []byte) faults.Route {
			return faults.Route{Name: stub.ModelRoute, Protocol: faults.Model}
		},
	})
	if err == nil {
		l.endpoint.Config.BaseURL = l.proxy.URL.String()
	}
	return err
}

// endFaults closes the proxies, and counts what fired.
func (r *Runner) endFaults() map[string]int {
	fired := map[string]int{}
	for _, l := range r.lanes {
		if l.proxy == nil {
			continue
		}
		l.proxy.Close()
		ledger := l.proxy.Ledger()
		for kind, count := range ledger.Fired {
			fired[kind] += count
		}
		if len(ledger.Closed) > 0 { // a closed port sees no request
			fired["refused"]++
		}
	}
	return fired
}
