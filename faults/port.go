package faults

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

// port is a server that can stop listening, and listen again at the same address.
type port struct {
	address      string
	pipes        *pipes // nil for a real port
	server       *http.Server
	keepAlive    bool
	ledgerWriter *ledgerWriter
	reservation  []net.Conn
	running      sync.WaitGroup // the accepting loop and every connection

	mutex    sync.Mutex
	listener net.Listener // nil while stopped
	stops    int
	closed   bool
}

func openPort(life context.Context, options Options, handler http.Handler, ledgerWriter *ledgerWriter) (*port, error) {
	var listener net.Listener
	var inMemory *pipes
	var err error
	if options.InMemory {
		inMemory = newPipes()
		listener = inMemory
	} else if listener, err = net.Listen("tcp", cmp.Or(options.Address, "127.0.0.1:0")); err != nil {
		return nil, err
	}
	// Clients silently repeat a request that is dropped on a reused connection, which would hide
	// the fault on some runs and not on others.
	keepAlive := !slices.ContainsFunc(options.Faults, func(f Fault) bool { return f.Kind.drops })
	p := &port{address: listener.Addr().String(), pipes: inMemory, keepAlive: keepAlive, ledgerWriter: ledgerWriter}
	p.server = &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, ConnState: p.track,
		BaseContext: func(net.Listener) context.Context { return life },
	}
	if options.Address == "" && len(options.Faults) > 0 { // only a fault stops a port
		if p.reservation, err = reserve(listener); err != nil {
			_ = listener.Close() // the first error is the one to report
			return nil, err
		}
	}
	p.serve(listener)
	return p, nil
}

// reserve connects to a new listener. While both ends are open, the system hands the port to
// nobody else, so a drill that runs beside this one cannot take it while it is stopped.
func reserve(listener net.Listener) ([]net.Conn, error) {
	near, err := dialPort(context.Background(), "tcp", listener.Addr().String())
	if err != nil {
		return nil, err
	}
	far, err := listener.Accept()
	if err != nil {
		_ = near.Close() // the first error is the one to report
		return nil, err
	}
	return []net.Conn{near, far}, nil
}

// dialPort makes a connection that is reset when it is closed, which frees its ports at once.
// After an ordinary close the system keeps them for a minute, and thousands of drills would use them all up.
func dialPort(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{}).DialContext(ctx, network, address)
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // it fails only if the connection has ended already
	}
	return conn, err
}

func (p *port) track(_ net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		p.running.Add(1)
	case http.StateClosed, http.StateHijacked:
		p.running.Done()
	default:
	}
}

func (p *port) serve(listener net.Listener) {
	p.listener = listener
	p.server.SetKeepAlivesEnabled(p.keepAlive)
	p.running.Go(func() { _ = p.server.Serve(listener) }) // it ends only when the listener is closed
}

func (p *port) stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.stops++; p.listener == nil {
		return
	}
	_ = p.listener.Close() // nothing is left to do about a listener that will not close
	p.listener = nil
	p.server.SetKeepAlivesEnabled(false) // which closes the idle connections
	p.ledgerWriter.total(func(l *Ledger) {
		l.Closed = append(l.Closed[max(len(l.Closed)+1-p.ledgerWriter.keep, 0):], Span{From: time.Now()})
	})
}

func (p *port) resume() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.stops = max(p.stops-1, 0); p.stops > 0 || p.listener != nil || p.closed {
		return nil
	}
	listener, err := net.Listen("tcp", p.address)
	if err != nil {
		return fmt.Errorf("fault proxy: %w", err)
	}
	p.ledgerWriter.total(func(l *Ledger) { l.Closed[len(l.Closed)-1].Until = time.Now() })
	p.serve(listener)
	return nil
}

func (p *port) close() {
	p.mutex.Lock()
	p.closed, p.listener = true, nil
	p.mutex.Unlock()
	_ = p.server.Close() // nothing is left to do about a listener that will not close
	for _, end := range p.reservation {
		_ = end.Close()
	}
	p.running.Wait()
}
