package faults

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"
)

// port is a server that can stop listening, and listen again at the same address.
type port struct {
	address      string
	server       *http.Server
	keepAlive    bool
	ledgerWriter *ledgerWriter
	reservation  []net.Conn
	running      sync.WaitGroup // the accepting loop and every connection
	idle         sync.Map       // the connections that wait for a request, as keys

	mutex    sync.Mutex
	listener net.Listener // nil while stopped
	stops    int
	closed   bool
}

func openPort(life context.Context, address string, handler http.Handler, keepAlive bool, ledgerWriter *ledgerWriter) (*port, error) {
	listener, err := net.Listen("tcp", cmp.Or(address, "127.0.0.1:0"))
	if err != nil {
		return nil, err
	}
	p := &port{address: listener.Addr().String(), keepAlive: keepAlive, ledgerWriter: ledgerWriter}
	p.server = &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, ConnState: p.track,
		BaseContext: func(net.Listener) context.Context { return life },
	}
	if address == "" {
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
	near, err := net.Dial("tcp", listener.Addr().String())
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

func (p *port) track(conn net.Conn, state http.ConnState) {
	if state == http.StateIdle {
		p.idle.Store(conn, nil)
	} else {
		p.idle.Delete(conn)
	}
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
	for conn := range p.idle.Range {
		reset(conn.(net.Conn))
	}
	_ = p.server.Close() // nothing is left to do about a listener that will not close
	for _, end := range p.reservation {
		reset(end)
	}
	p.running.Wait()
}

// reset closes a connection so that its port is free at once. After an ordinary close the system keeps it for
// a minute, and thousands of drills would use up the machine's ports.
func reset(conn net.Conn) {
	_ = conn.(*net.TCPConn).SetLinger(0) // it fails only if the connection is closed already
	_ = conn.Close()
}
