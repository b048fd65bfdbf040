package faults

import (
	"fmt"
	"slices"
)

// Malformed keeps the successful status of a reply, and makes its body unreadable.
type Malformed struct {
	// Form is json (the default) for broken JSON, html for a gateway's error page,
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
	switch m.Form {
	case "html":
		x.send(answer.with("text/html; charset=utf-8", []byte(errorPage)))
	case "cut":
		x.sendHalf(answer)
		x.drop(false)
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
