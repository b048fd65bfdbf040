package gateway

import (
	"cmp"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
)

// reply is a model's answer, as far as it has come.
type reply struct {
	transcript.Turn
	served   string
	finished bool
	cutOff   string // why the model did not finish
	broken   string // why its call cannot be used
	// failure is the body of an error that came in place of an event.
	failure []byte
	places  map[int64]int // where in Calls each of a stream's indexes is
}

// callAt returns the call that a stream gives in pieces under one index.
func (r *reply) callAt(index int64) *transcript.ToolCall {
	if _, known := r.places[index]; !known {
		r.startCall(index)
	}
	return &r.Calls[r.places[index]]
}

func (r *reply) startCall(index int64) {
	if r.places == nil {
		r.places = map[int64]int{}
	}
	r.places[index], r.Calls = len(r.Calls), append(r.Calls, transcript.ToolCall{})
}

func (r *reply) servedAs(name string) { r.served = cmp.Or(name, r.served) }

// unusable returns why a reply that has ended is no evidence, or nil.
func (r *reply) unusable() *model.Failure {
	switch {
	case r.cutOff != "" && !r.Aside: // agents probe an endpoint with a reply of one token
		return model.CutOff(r.cutOff)
	case !r.finished:
		return model.Failf(model.Refused, "the model's reply broke off, or was not a model's reply")
	default:
		return nil
	}
}
