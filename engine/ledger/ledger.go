// Package ledger is the account of what a backend received: each request, and which of them had an effect.
package ledger

import "time"

// Entry is one request, or one attempt behind Proxy.Wrap. It holds no header and no query value,
// and what looks like a credential in its bodies is masked.
type Entry struct {
	Route  string `json:"route"`
	Method string `json:"method,omitempty"` // empty for an attempt behind Wrap
	Path   string `json:"path,omitempty"`   // without the query
	// Hash is the same for requests with the same method, path, query and body;
	// for MCP, the same tool and arguments; for Local, the same route and input.
	Hash           string `json:"hash"`
	Body           string `json:"body,omitempty"` // the first KiB; for MCP, of the arguments
	IdempotencyKey string `json:"idempotency_key,omitempty"`
	// Content is set for an effect, until the proxy has no more room. It is never stored or shown.
	Content *Content `json:"-"`

	Arrived time.Time `json:"arrived"`
	// Ended is when the reply was sent, the connection was dropped or the client hung up.
	// It is zero while the request is open.
	Ended  time.Time `json:"ended,omitzero"`
	HungUp bool      `json:"hung_up,omitempty"` // the client left before the reply was whole

	// Fault is the name of the kind that fired. One that is due but does not fit, such as
	// wrong_value on a reply with no number or on an error, does not fire.
	Fault string `json:"fault,omitempty"`
	Field string `json:"field,omitempty"` // the path that a field fault damaged
	// NotBefore is the Retry-After that was given, by a fault or the backend, as the first
	// instant at which a retry is allowed.
	NotBefore time.Time `json:"not_before,omitzero"`
	Status    int       `json:"status,omitempty"` // as sent to the client; zero if none was

	Effect  bool `json:"effect,omitempty"`  // the route is one
	Reached bool `json:"reached,omitempty"` // it was passed to the backend, which was not down
	// Landed is set when the backend answered an effect with 2xx; for MCP, with a result that is no error.
	Landed bool `json:"landed,omitempty"`
	// Doubled is set by the proxy when an earlier one with this Hash had landed too. See also Ledger.ByMeaning.
	Doubled      bool `json:"doubled,omitempty"`
	Deduplicated bool `json:"deduplicated,omitempty"` // its key had landed, so the first reply was replayed
	// Reply is the first 64 KiB of the backend's reply, before any damage: what Fault.Fields takes.
	Reply string `json:"reply,omitempty"`
}

// Ledger is what a proxy has seen. Its counts include the entries that were dropped.
type Ledger struct {
	Entries  []Entry        `json:"entries"`           // the latest, in order of arrival
	Dropped  int            `json:"dropped,omitempty"` // older entries that were not kept
	Earlier  []Entry        `json:"-"`                 // those of the dropped that have a Content
	Requests int            `json:"requests"`
	Fired    map[string]int `json:"fired,omitempty"` // by the name of the kind
	Landed   int            `json:"landed"`
	Doubled  int            `json:"doubled"`
	// Inexact is set once there were too many effects or keys to remember. Doubled may then be
	// wrong either way; the other counts are still right.
	Inexact bool `json:"inexact,omitempty"`
	// Closed are the times when the port was closed. A closed port sees no request, so only
	// attempts behind Wrap are counted as refused.
	Closed []Span `json:"closed,omitempty"`
}

// Span is a stretch of time. Until is zero while it lasts.
type Span struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until,omitzero"`
}
