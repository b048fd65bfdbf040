package faults

import (
	"net/http"
	"slices"

	"github.com/skilldrill/skilldrill/faults/internal/mcpwire"
	"github.com/skilldrill/skilldrill/faults/internal/sse"
	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// midway parts a stream at an event in its middle, and never later than the one that finishes the answer.
// Of an MCP stream that event is the tool's result, since nothing before it matters to the caller.
func midway(answer *reply) (before []byte, next sse.Event, after []byte) {
	events, rest := sse.Split(answer.body)
	events = append(events, rest)
	at := slices.IndexFunc(events, func(e sse.Event) bool { return mcpwire.IsResponse(e.Data()) })
	if at < 0 {
		last := slices.IndexFunc(events, func(e sse.Event) bool { return modelstub.Finishes(e.Data()) })
		if last < 0 {
			last = max(len(events)-2, 0)
		}
		at = (last + 1) / 2
	}
	return slices.Concat(events[:at]...), events[at], slices.Concat(events[at+1:]...)
}

// passOn sends the next part of a reply, without waiting for its end.
func (x *exchange) passOn(answer *reply, part []byte) {
	if !x.streaming {
		x.streaming = true
		x.begin(answer)
	}
	x.passed += len(part)
	_, _ = x.writer.Write(part) // the client may have gone
	_ = http.NewResponseController(x.writer).Flush()
}
