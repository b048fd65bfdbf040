// Package mcp is a client of MCP servers, over stdio and streamable HTTP.
//
// The SDK speaks the protocol. This package keeps one session for all callers, sends each request
// once, bounds each reply, and hands it back as the server wrote it: the SDK's own types would round
// large integers and reorder schemas.
package mcp

import (
	"cmp"
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// DefaultStartTimeout leaves room for an interpreter on a busy machine.
const DefaultStartTimeout = 30 * time.Second

// Transport is a way to reach a server: a Stdio or an HTTP.
type Transport interface {
	open(ctx context.Context) (link, *Fault)
	// slowToStart holds if a start should be finished even when its caller stops waiting.
	slowToStart() bool
}

// link is one process, or one HTTP session.
type link interface {
	sdk.Transport
	alive() bool
	// explain says why a request has no reply, or returns nil if the link is not the cause.
	explain() *Fault
	log() string
	close()
}

// Server connects on first use, and again only after its process or session has ended.
// It is safe for concurrent use.
type Server struct {
	transport    Transport
	startTimeout time.Duration
	life         context.Context
	end          context.CancelFunc
	sessions     sync.WaitGroup

	mu      sync.Mutex
	current *session
}

// session is one start of a server. Its other fields are set once ready is closed.
type session struct {
	ready     chan struct{}
	link      link
	client    *sdk.ClientSession
	fault     *Fault
	abandoned bool // by the caller that began it

	learning sync.Once
	learnt   chan struct{} // closed once the tools have been listed for their headers
}

// NewServer starts nothing yet. The timeout, if not zero, replaces DefaultStartTimeout.
func NewServer(transport Transport, startTimeout time.Duration) *Server {
	s := &Server{transport: transport, startTimeout: cmp.Or(startTimeout, DefaultStartTimeout)}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// Start connects ahead of the first request, which reports a failure to.
func (s *Server) Start(ctx context.Context) { _, _ = s.session(ctx) }

// Close ends the session, and returns once the process and its children are gone. Later requests fail.
func (s *Server) Close() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.sessions.Wait()
}

func (s *Server) session(ctx context.Context) (*session, *Fault) {
	for ctx.Err() == nil {
		joined := s.join(ctx)
		if joined == nil {
			return nil, &Fault{Kind: failure.Unreachable, What: "has been stopped"}
		}
		select {
		case <-ctx.Done():
		case <-joined.ready:
			if !joined.abandoned {
				return joined, joined.fault
			}
		}
	}
	return nil, interrupted(ctx)
}

// join returns the session that is starting or running, or a new one, or nil after Close.
func (s *Server) join(ctx context.Context) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return nil
	}
	if s.current == nil || s.current.over() {
		next := &session{ready: make(chan struct{}), learnt: make(chan struct{})}
		s.current = next
		s.sessions.Go(func() { s.run(ctx, next) })
	}
	return s.current
}

func (s *session) over() bool {
	select {
	case <-s.ready:
		return s.fault != nil || !s.link.alive()
	default:
		return false
	}
}

// run keeps a session open from its start to its end.
func (s *Server) run(caller context.Context, started *session) {
	s.connect(caller, started)
	close(started.ready)
	if started.link != nil {
		defer started.link.close()
	}
	if started.fault != nil {
		return
	}
	stop := context.AfterFunc(s.life, func() {
		started.link.close() // first, since the SDK waits for calls in flight
		_ = started.client.Close()
	})
	defer stop()
	_ = started.client.Wait()
}

func (s *Server) connect(caller context.Context, started *session) {
	ctx, cancel := context.WithTimeout(s.life, s.startTimeout)
	defer cancel()
	if !s.transport.slowToStart() {
		defer context.AfterFunc(caller, cancel)()
	}
	if started.link, started.fault = s.transport.open(ctx); started.fault != nil {
		return
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "skilldrill", Version: "1"}, &sdk.ClientOptions{
		Capabilities:   &sdk.ClientCapabilities{},
		MultiRoundTrip: &sdk.MultiRoundTripOptions{Disabled: true}, // it would repeat a call
	})
	client.AddSendingMiddleware(sendEmptyCursor)
	watched, exchange := watch(ctx)
	var err error
	if started.client, err = client.Connect(watched, started.link, nil); err == nil {
		return
	}
	started.abandoned = !s.transport.slowToStart() && caller.Err() != nil
	started.fault = exchange.faultOf(ctx, started.link, err)
	started.fault.Sent = false // whatever became of the handshake, no tool was called
	if started.fault.Kind == failure.Timeout {
		started.fault.What = "did not start in " + s.startTimeout.String()
	}
}
