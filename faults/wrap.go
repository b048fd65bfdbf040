package faults

import (
	"context"
	"net/http"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/ledger"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Wrap puts the proxy's faults, schedules and ledger around a skill's executor.
//
// On a Local route, each attempt is an entry, and may get hang, crash, garbage or a field fault.
// On any other, inner is expected to call the proxy, and the wrapper adds only refused: it closes
// the port for each attempt that is due, and enters that attempt in the ledger.
func (p *Proxy) Wrap(route Route, inner executor.Executor) executor.Executor {
	return wrapped{proxy: p, route: route, inner: inner}
}

type wrapped struct {
	proxy *Proxy
	route Route
	inner executor.Executor
}

func (w wrapped) Execute(ctx context.Context, call executor.Call) executor.Result {
	local := w.route.Protocol == Local
	due := w.proxy.scheduler.next(w.route, "", "", !local)
	if due == nil && !local {
		return w.inner.Execute(ctx, call)
	}
	if !w.proxy.open.enter() {
		return executor.Failed(failure.New(failure.Cancelled, "the fault proxy is closed"))
	}
	defer w.proxy.open.leave()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(w.proxy.life, cancel)()

	a := w.enter(ctx, call, due)
	defer func() { a.ended(ctx.Err() != nil && w.proxy.life.Err() == nil) }()
	if due != nil {
		switch fault := due.fault.Settings.(type) {
		case localFault:
			return fault.injectLocal(a)
		case fieldFault:
			return a.damageField(fault)
		}
	}
	return a.run()
}

func (w wrapped) enter(ctx context.Context, call executor.Call, due *counter) *attempt {
	a := &attempt{delivery: delivery{proxy: w.proxy, route: w.route, due: due}, ctx: ctx, call: call, inner: w.inner}
	if call.IdempotencyKey != "" {
		a.key = new(digestOf(nil, w.route.Name, call.IdempotencyKey))
	}
	input := jsonvalue.Encode(call.Input)
	entry := Entry{Route: w.route.Name, Body: excerpt(&a.secrets, input, longestText), IdempotencyKey: call.IdempotencyKey, Effect: w.route.Effect}
	if w.route.Effect {
		entry.Content = &ledger.Content{Body: input, HonoursKey: w.route.HonoursKey, Mask: fieldMask(a.secrets)}
	}
	a.openEntry = w.proxy.ledgerWriter.open(entry, digestOf(input, w.route.Name))
	return a
}

// attempt is one call of a wrapped executor.
type attempt struct {
	delivery
	ctx   context.Context
	call  executor.Call
	inner executor.Executor
}

// run carries the attempt out, unless its key has landed.
func (a *attempt) run() (result executor.Result) {
	answer := a.deliver(a.ctx, func() *reply {
		if result = a.inner.Execute(a.ctx, a.call); result.Status != executor.Success {
			return nil
		}
		return &reply{status: http.StatusOK, body: jsonvalue.Encode(result.Data)}
	})
	switch {
	case answer != nil && answer.replayed:
		data, _ := jsonvalue.Decode(answer.body) // it was encoded above
		return executor.Succeeded(data)
	case result.Status == "":
		return executor.Failed(executor.Interrupted(a.ctx))
	default:
		return result
	}
}
