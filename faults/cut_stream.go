package faults

import (
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/faults/internal/sse"
	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// CutStream ends a model's stream half way. A reply that is no stream loses its connection half way, in any form.
type CutStream struct {
	// Form is drop (the default) for a connection that closes between two events, partial for one that closes
	// within an event, end for a stream that ends tidily but early, or error for the provider's error event.
	Form string `json:"form,omitempty"`
}

func (c *CutStream) inject(x *exchange) {
	answer := x.land()
	if answer == nil {
		return
	}
	x.fire()
	before, next, _ := midway(answer)
	switch {
	case !sse.Announced(answer.header), c.Form == "", c.Form == "drop":
		x.sendHalf(answer)
		x.drop(false)
	case c.Form == "partial":
		x.passOn(answer.with(sse.ContentType, nil), slices.Concat(before, next.Half()))
		x.drop(false)
	case c.Form == "end":
		x.send(answer.with(sse.ContentType, before))
	default:
		x.send(answer.with(sse.ContentType, slices.Concat(before, modelstub.ErrorEvent(x.request.URL.Path))))
	}
}

func (c *CutStream) check() error {
	if !slices.Contains([]string{"", "drop", "partial", "end", "error"}, c.Form) {
		return fmt.Errorf("unknown form %q; use one of drop, partial, end, error", c.Form)
	}
	return nil
}
