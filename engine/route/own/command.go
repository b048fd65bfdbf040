package own

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/internal/secret"
)

// Command is a router that is a program. It is safe for concurrent use: each process has one request at a time.
type Command struct {
	Words   []string // the program and its arguments
	Dir     string
	Env     []string // all of its environment
	Secrets []string // masked in what it says
	// KeepAlive gives a process one request after another, a line each. Otherwise each request has its own.
	KeepAlive bool

	asked  atomic.Int64
	mu     sync.Mutex
	idle   []*process
	closed bool
}

// Route makes one attempt. When the context ends, so do the process and its children.
func (c *Command) Route(ctx context.Context, request route.Request) (Answer, error) {
	id := c.asked.Add(1)
	for {
		p, reused, err := c.take()
		if err != nil {
			return Answer{}, fail(model.Misconfigured, "cannot be started: %v", err)
		}
		spare := context.AfterFunc(ctx, p.kill)
		r, err := c.exchange(p, id, encode(id, request))
		if inTime := spare(); inTime && err == nil && c.KeepAlive {
			c.put(p)
		} else {
			p.end(0) // whatever it writes next would be taken for the next answer
		}
		switch {
		case ctx.Err() != nil:
			return Answer{}, ctx.Err()
		case errors.Is(err, io.EOF) && reused: // it chose to exit after its last answer
		case errors.Is(err, io.EOF):
			return Answer{}, fail(model.Refused, "exited with no reply%s", p.stderrEnd(secret.ForKeys(c.Secrets...)))
		case err != nil:
			return Answer{}, err
		default:
			return r.answer(secret.ForKeys(c.Secrets...))
		}
	}
}

// exchange returns io.EOF for a process that exits with success, and says nothing.
func (c *Command) exchange(p *process, id int64, line []byte) (reply, error) {
	body, ended := p.ask(line, c.KeepAlive)
	if len(body) > maxReplyBytes {
		return reply{}, tooLarge()
	}
	if ended {
		if err := p.Wait(); err != nil {
			return reply{}, fail(model.Transient, "ended with %v%s", err, p.stderrEnd(secret.ForKeys(c.Secrets...)))
		}
		if len(body) == 0 {
			return reply{}, io.EOF
		}
	}
	r, err := decode(body, secret.ForKeys(c.Secrets...))
	if err == nil && c.KeepAlive && (r.ID == nil || *r.ID != id) {
		err = fail(model.Refused, "did not repeat the request's id, as it must with keep_alive")
	}
	return r, err
}

func (c *Command) take() (p *process, reused bool, err error) {
	c.mu.Lock()
	if last := len(c.idle) - 1; last >= 0 {
		p, c.idle = c.idle[last], c.idle[:last]
	}
	c.mu.Unlock()
	if p != nil {
		return p, true, nil
	}
	p, err = c.start()
	return p, false, err
}

func (c *Command) put(p *process) {
	c.mu.Lock()
	closed := c.closed
	if !closed {
		c.idle = append(c.idle, p)
	}
	c.mu.Unlock()
	if closed {
		p.end(grace)
	}
}

// Close ends the waiting processes with their children, and any other once it has answered.
func (c *Command) Close() {
	c.mu.Lock()
	idle := c.idle
	c.idle, c.closed = nil, true
	c.mu.Unlock()
	var group sync.WaitGroup
	for _, p := range idle {
		group.Go(func() { p.end(grace) })
	}
	group.Wait()
}
