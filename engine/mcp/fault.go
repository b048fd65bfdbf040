package mcp

import (
	"context"
	"errors"
	"net/http"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// largestReply is the HTTP executor's limit too.
const largestReply = 4 << 20

// Fault is why a request has no result. Its texts may echo a secret, which the caller must remove.
type Fault struct {
	Kind failure.Kind // empty when Status says it
	// Status and Header are those of an HTTP reply outside 2xx.
	Status int
	Header http.Header
	What   string // completes a sentence about the server, such as "exited"
	Detail string // the words of the server or the network, which may hold the call's data
	Log    string // the end of what a process wrote besides its messages
	// Sent is false if the request cannot have reached the server.
	Sent bool
}

func (f *Fault) Error() string { return "the server " + f.What }

func oversized() *Fault {
	return &Fault{Kind: failure.Malformed, What: "sent a reply over the limit of 4 MiB"}
}

func interrupted(ctx context.Context) *Fault {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &Fault{Kind: failure.Timeout, What: "gave no answer before the deadline"}
	}
	return &Fault{Kind: failure.Cancelled, What: "was no longer waited for"}
}
