// Package faults breaks backends on purpose, and records what they really received.
//
// A Proxy stands in front of any http.Handler. It injects each Fault on its Schedule, and keeps a
// Ledger. Skills that use no network get the same through Proxy.Wrap. Faults come from Parse (a
// flag's text), Decode (YAML) or Variants (every one that applies to a protocol).
package faults

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Fault is a kind of failure with its settings, and where and when to inject it.
// It holds no state, so many proxies can share one.
type Fault struct {
	Kind Kind
	// Route is the name of a route, a path such as "/orders", or both method and path, as in
	// "POST /orders". Empty means every route whose protocol the kind applies to.
	Route    string
	Schedule Schedule
	// Settings points to the kind's struct, such as *RateLimit. Copies of the fault share it.
	Settings any
	At       problem.Position // empty unless it was declared in a file
}

// The settings of a kind have one of these three methods, which is its behaviour.
type (
	wireFault interface{ inject(x *exchange) }
	// A fieldFault damages data, whatever carries it. It leaves a place that does not fit alone.
	fieldFault interface {
		damage(at place) (fits bool)
		field() string
	}
	localFault interface {
		injectLocal(a *attempt) executor.Result
	}
)

// Protocol is how a route is spoken to.
type Protocol string

// The protocols.
const (
	HTTP  Protocol = "http"
	Model Protocol = "model" // OpenAI's, Anthropic's or Gemini's API
	MCP   Protocol = "mcp"   // streamable HTTP; only tools/call is counted and faulted
	Local Protocol = "local" // a command or function, behind Proxy.Wrap
)

// Route is what the proxy needs to know about the target of a request.
type Route struct {
	// Name is what faults and the ledger call the route. Calls are counted for each name,
	// so names must come from a bounded set.
	Name     string
	Protocol Protocol
	Effect   bool // a successful reply means that something was changed
	// HonoursKey makes the proxy answer a repeated Idempotency-Key with the first reply,
	// in place of the backend.
	HonoursKey bool
}

func (f Fault) targets(route Route, method, path string) bool {
	if !slices.Contains(f.Kind.Protocols, route.Protocol) {
		return false
	}
	return f.Route == "" || f.Route == route.Name || f.Route == path || f.Route == method+" "+path
}
