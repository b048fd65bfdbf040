package model

import (
	"context"
	"sync"
	"time"
)

const (
	// No provider caches a start of a prompt that is shorter than this.
	fewestCachedTokens = 512
	// A provider has read the prompt by then, however long the model goes on to think.
	longestWarmup = 10 * time.Second
)

// warmup sends requests one at a time until one is answered. A provider caches the catalogue only when it has
// read it, so requests that started together would each pay for all of it. A nil warmup holds nothing back.
type warmup struct {
	turn     chan struct{}
	over     chan struct{}
	end      func()
	patience time.Duration
}

func newWarmup(timeout time.Duration) *warmup {
	// The wait ends before the timeout does, or one request that hangs would look like a dead endpoint.
	w := &warmup{turn: make(chan struct{}, 1), over: make(chan struct{}), patience: min(longestWarmup, timeout/2)}
	w.end = sync.OnceFunc(func() { close(w.over) })
	return w
}

// wait returns when an attempt may start, or the context has ended. done must follow the attempt.
func (w *warmup) wait(ctx context.Context) (done func(answered bool)) {
	if w != nil {
		select {
		case w.turn <- struct{}{}:
			timer := time.AfterFunc(w.patience, w.end)
			return func(answered bool) {
				if timer.Stop(); answered {
					w.end()
				} else {
					<-w.turn
				}
			}
		case <-w.over:
		case <-ctx.Done():
		}
	}
	return func(bool) {}
}

// SharedTokens guesses the tokens at the start of the question that every such request has, and a provider can cache.
func (c *Client) SharedTokens(question Question) int {
	if shared := c.EstimateTokens(Question{}); question.Tools == nil && shared >= fewestCachedTokens {
		return shared
	}
	return 0
}
