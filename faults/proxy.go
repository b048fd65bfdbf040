package faults

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
)

// Options say what a proxy stands in front of, and what it breaks.
type Options struct {
	// Backend answers the requests that get through. It must return once a request's context
	// ends, and may drop a connection by panicking with http.ErrAbortHandler, as Forward does.
	Backend http.Handler
	// Route says what a request is for. It is called concurrently, and must not read r.Body.
	Route func(r *http.Request, body []byte) Route
	// Faults are tried in order, and a request gets the first that is due.
	Faults []Fault
	Seed   uint64
	// Container is what kill, pause and restart act on. Without it they are refused.
	Container Container
	Address   string // empty for a free port on loopback
	// InMemory opens no port, so only the proxy's own Dial reaches it. It is for a proxy with no faults.
	InMemory bool
	Keep     int // entries of the ledger; zero for 1,000
}

// Proxy injects faults, and keeps a ledger. It is cheap, so each drill can have its own.
type Proxy struct {
	URL *url.URL

	options      Options
	scheduler    *scheduler
	ledgerWriter *ledgerWriter
	keys         keys
	port         *port
	open         openRequests
	life         context.Context // ends with Close
	end          context.CancelFunc
	timers       sync.WaitGroup
}

// Listen starts a proxy, which serves until Close.
func Listen(options Options) (*Proxy, error) {
	for _, fault := range options.Faults {
		if fault.Kind.NeedsContainer && options.Container == nil {
			return nil, fmt.Errorf("the fault %s needs a backend in a container", fault.Kind.Name)
		}
	}
	p := &Proxy{
		options:      options,
		scheduler:    newScheduler(options.Faults, options.Seed),
		ledgerWriter: newLedgerWriter(cmp.Or(max(options.Keep, 0), defaultKeep)),
		keys:         keys{claims: map[digest]*claim{}},
	}
	p.life, p.end = context.WithCancel(context.Background())
	var err error
	if p.port, err = openPort(p.life, options, http.HandlerFunc(p.serve), p.ledgerWriter); err != nil {
		p.end()
		return nil, fmt.Errorf("fault proxy: %w", err)
	}
	p.URL = &url.URL{Scheme: "http", Host: p.port.address}
	for _, fault := range options.Faults {
		if refused, ok := fault.Settings.(*Refused); ok {
			refused.byClock(p, fault)
		}
	}
	return p, nil
}

// Dial connects to the proxy, whether it has a port or is in memory.
func (p *Proxy) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	if p.port.pipes != nil {
		return p.port.pipes.dial(ctx)
	}
	return dialPort(ctx, network, address)
}

// Ledger returns a copy of the ledger as it stands. It still works after Close.
func (p *Proxy) Ledger() Ledger { return p.ledgerWriter.snapshot() }

// Wait returns once no request is open, or with the context's error. Call it between the end of
// the client and Close, so that the ledger has the last hang-up, and any write that lands late.
func (p *Proxy) Wait(ctx context.Context) error { return p.open.wait(ctx) }

// Close releases every hanging request, frees the port, and waits for the proxy's goroutines.
// It may be called more than once.
func (p *Proxy) Close() {
	p.open.shut()
	p.end()
	p.port.close()
	p.timers.Wait()
	_ = p.open.wait(context.Background()) // it fails only when its context ends
}

// StopListening closes the port, so that new connections are refused, until as many calls of
// ResumeListening. Open requests go on. No other program is given the port meanwhile.
func (p *Proxy) StopListening() { p.port.stop() }

// ResumeListening undoes one StopListening, on the same port.
func (p *Proxy) ResumeListening() error { return p.port.resume() }
