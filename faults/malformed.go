package faults

import (
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/faults/internal/sse"
)

// Malformed keeps the successful status of a reply, and makes its body unreadable.
type Malformed struct {
	// Form is json (the default) for broken JSON (in a stream, of one event), html for a gateway's error page,
	// or cut for a connection that closes half way through the body.
	Form string `json:"form,omitempty"`
}

const errorPage = "<!DOCTYPE html>\n<html><head><title>Error</title></head><body><h1>Something went wrong</h1></body></html>\n"

func (m *Malformed) inject(x *exchange) {
	answer := x.land()
	if answer == nil {
		return
	}
	x.fire()
	switch {
	case m.Form == "html":
		x.send(answer.with("text/html; charset=utf-8", []byte(errorPage)))
	case m.Form == "cut":
		x.sendHalf(answer)
		x.drop(false)
	case sse.Announced(answer.header):
		before, next, after := midway(answer)
		x.send(answer.with(sse.ContentType, slices.Concat(before, next.Half(), []byte(",{\"\n\n"), after)))
	default:
		// Half alone could be valid, as half of a number is.
		x.send(answer.with(jsonType, slices.Concat(answer.body[:len(answer.body)/2], []byte(`,{"`))))
	}
}

func (m *Malformed) check() error {
	if !slices.Contains([]string{"", "json", "html", "cut"}, m.Form) {
		return fmt.Errorf("unknown form %q; use one of json, html, cut", m.Form)
	}
	return nil
}
