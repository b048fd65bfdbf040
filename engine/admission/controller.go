package admission

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// Need is what an attempt at a skill must have before it starts.
type Need struct {
	Skill     string
	Locks     []string // shared by all skills
	PerMinute float64  // the skill's declared rate limit; zero for none
}

// Controller admits the attempts of all tasks. It is safe for concurrent use.
type Controller struct {
	now    func() time.Time
	locks  lockTable
	skills sync.Map // name to *backend
}

// backend is what the controller knows of one skill.
type backend struct {
	breaker breaker
	spacing spacing
}

// NewController returns a controller with every lock free and every circuit closed.
func NewController(now func() time.Time) *Controller {
	return &Controller{now: now, locks: lockTable{queues: map[string][]*claim{}}}
}

// Enter waits until the attempt may start. Unless it is refused, with failure.CircuitOpen or
// failure.Cancelled, the caller calls leave once with how the attempt ended: nil for success.
func (c *Controller) Enter(ctx context.Context, need Need) (leave func(*failure.Failure), refused *failure.Failure) {
	skill := c.backend(need.Skill)
	var held *claim
	if len(need.Locks) > 0 || need.PerMinute > 0 {
		if held, refused = c.wait(ctx, need, skill); refused != nil {
			return nil, refused
		}
	}
	// The circuit may have opened during the wait, and a probe must not be kept waiting.
	openings, refused := skill.breaker.admit()
	if refused != nil {
		c.locks.release(held)
		return nil, refused
	}
	return func(outcome *failure.Failure) {
		skill.breaker.record(openings, outcome)
		c.locks.release(held)
	}, nil
}

// wait takes the locks before the turn: attempts that queued for a lock with their turns
// already used would start in a burst.
func (c *Controller) wait(ctx context.Context, need Need, skill *backend) (*claim, *failure.Failure) {
	if refused := skill.breaker.check(); refused != nil {
		return nil, refused
	}
	held, ok := c.locks.acquire(ctx, need.Locks)
	if !ok {
		return nil, failure.New(failure.Cancelled, "cancelled while waiting to lock %s", strings.Join(need.Locks, ", "))
	}
	if need.PerMinute > 0 && !skill.spacing.wait(ctx, timeFor(1, need.PerMinute)) {
		c.locks.release(held)
		return nil, failure.New(failure.Cancelled, "cancelled while waiting for the rate limit of %s", need.Skill)
	}
	return held, nil
}

func (c *Controller) backend(skill string) *backend {
	known, ok := c.skills.Load(skill)
	if !ok {
		known, _ = c.skills.LoadOrStore(skill, &backend{
			breaker: breaker{skill: skill, now: c.now},
			spacing: spacing{now: c.now, turn: make(chan struct{}, 1)},
		})
	}
	return known.(*backend)
}
