package faults

import (
	"context"
	"net"
)

// pipes is a listener for connections in memory, which use none of the system's ports or files.
type pipes struct {
	arriving chan net.Conn
	life     context.Context
	end      context.CancelFunc
}

func newPipes() *pipes {
	life, end := context.WithCancel(context.Background())
	return &pipes{arriving: make(chan net.Conn), life: life, end: end}
}

func (l *pipes) dial(ctx context.Context) (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case l.arriving <- far:
		return near, nil
	case <-l.life.Done():
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-l.arriving:
		return conn, nil
	case <-l.life.Done():
		return nil, net.ErrClosed
	}
}

func (l *pipes) Close() error {
	l.end()
	return nil
}

// Addr has port 0, so a client that dials it by mistake reaches nothing.
func (l *pipes) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} }
