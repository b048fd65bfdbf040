package faults

import (
	"context"

	"github.com/skilldrill/skilldrill/internal/secret"
)

// delivery takes one request to its backend, and notes what came of it.
type delivery struct {
	*openEntry
	proxy   *Proxy
	route   Route
	key     *digest // nil if the request has none
	secrets secret.Masker
	due     *counter // nil when no fault is
}

// fire notes that the fault has happened.
func (d *delivery) fire() {
	d.note(func(e *Entry) {
		e.Fault = d.due.fault.Kind.Name
		d.ledgerWriter.totals.Fired[e.Fault]++
	})
}

// deliver returns the backend's reply, or the one that the request's key has had, or nil for none.
func (d *delivery) deliver(ctx context.Context, backend func() *reply) *reply {
	var landed *reply
	if d.route.Effect && d.route.HonoursKey && d.key != nil {
		first, err := d.proxy.keys.claim(ctx, *d.key)
		if err != nil {
			return nil
		}
		if first != nil {
			shown := excerpt(&d.secrets, first.body, longestReply)
			d.note(func(e *Entry) { e.Deduplicated, e.Reply = true, shown })
			replay := *first
			replay.replayed = true
			return &replay
		}
		defer func() {
			if d.proxy.keys.settle(*d.key, landed) {
				d.ledgerWriter.total(func(l *Ledger) { l.Inexact = true })
			}
		}()
	}
	d.note(func(e *Entry) { e.Reached = true })
	answer := backend()
	if answer == nil {
		return nil
	}
	shown := excerpt(&d.secrets, answer.body, longestReply)
	d.note(func(e *Entry) { e.Reply = shown })
	if d.route.Effect && answer.succeeded(d.route.Protocol) {
		landed = answer
		d.landed()
	}
	return answer
}
