package faults

import (
	"bytes"
	"cmp"
	"io"
	"net/http"

	"github.com/skilldrill/skilldrill/engine/gateway"
	"github.com/skilldrill/skilldrill/engine/ledger"
	"github.com/skilldrill/skilldrill/faults/internal/mcpwire"
	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

const keyHeader = "Idempotency-Key"

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, largestBody))
	if err != nil {
		http.Error(w, "the request is cut off, or over 32 MiB", http.StatusBadRequest)
		return
	}
	x := &exchange{delivery: delivery{proxy: p, route: p.options.Route(r, body)}, writer: w, request: r, body: body}
	if x.route.Protocol == MCP {
		x.call = mcpwire.Read(body)
	}
	if !x.counts() {
		r.Body = io.NopCloser(bytes.NewReader(body))
		p.options.Backend.ServeHTTP(w, r)
		return
	}
	if !p.open.enter() {
		panic(http.ErrAbortHandler)
	}
	defer p.open.leave()
	x.enter()
	if x.due = p.scheduler.next(x.route, r.Method, r.URL.Path, false); x.due == nil {
		x.pass()
		return
	}
	switch fault := x.due.fault.Settings.(type) {
	case wireFault:
		fault.inject(x)
	case fieldFault:
		x.damageField(fault)
	}
}

// counts is false for a request that only prepares a call, such as for a list of tools or of models.
func (x *exchange) counts() bool {
	if x.route.Protocol == MCP {
		return x.call.Method == mcpwire.CallTool
	}
	return x.route.Protocol != Model || modelstub.SideAnswer(x.request, x.body) == nil
}

// enter opens the request's entry in the ledger.
func (x *exchange) enter() {
	r := x.request
	key, target, payload := r.Header.Get(keyHeader), r.URL.RawQuery, x.body
	tool := x.call.Params.Name
	if x.route.Protocol == MCP {
		// The envelope's id differs on each try.
		key, payload = cmp.Or(x.call.IdempotencyKey(), key), jsonvalue.Encode(x.call.Arguments())
	}
	if key != "" {
		x.key = new(digestOf(nil, x.route.Name, r.Method, r.URL.Path, tool, key))
	}
	x.secrets = secretsOf(r)
	var content *ledger.Content
	var operation string
	if x.route.Effect {
		operation = ledger.OperationOf(r.Header)
		content = &ledger.Content{
			Path: r.URL.Path, Query: target, Tool: tool, Type: r.Header.Get("Content-Type"), Body: payload,
			Operation: operation, HonoursKey: x.route.HonoursKey, Mask: fieldMask(x.secrets),
		}
	}
	asked := ledger.WithoutBoundary(r.Header.Get("Content-Type"), payload)
	if x.route.Protocol == Model {
		asked = []byte(gateway.Question(string(payload)))
	}
	x.openEntry = x.proxy.ledgerWriter.open(Entry{
		Route:          x.route.Name,
		Method:         excerpt(&x.secrets, []byte(r.Method), longestText),
		Path:           excerpt(&x.secrets, []byte(r.URL.Path), longestText),
		Body:           excerpt(&x.secrets, payload, longestText),
		IdempotencyKey: excerpt(&x.secrets, []byte(key), longestText),
		Effect:         x.route.Effect,
		Content:        content,
	}, digestOf(asked, x.route.Name, r.Method, r.URL.Path, tool, target+operation))
}
