package gateway

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
)

// reply is a model's answer, as far as it has come.
type reply struct {
	transcript.Turn
	served   string
	finished bool
	lost     bool   // it never reached the agent whole
	cutOff   string // why the model did not finish
	// meantCall is set if the server says that the model ended with a call, whether or not it could parse one.
	meantCall bool
	byServer  bool   // a call is of a tool that the server defines, and that the request need not name
	request   string // the body that it answers
	question  string // what that tells the model, if replies may be lost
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
func (r *reply) unusable() error {
	switch {
	case r.cutOff != "" && !r.Aside: // agents probe an endpoint with a reply of one token
		return model.CutOff(r.cutOff)
	case !r.finished:
		return model.Failf(model.Refused, "the model's reply broke off, or was not a model's reply")
	case model.LooksLikeContextSize(r.Tokens.Input):
		return model.CheckAllRead(fewestTokens(gjson.Parse(r.request)), r.Tokens)
	default:
		return nil
	}
}

// lostCall reports whether the model made a call that the server could not parse.
func (r *reply) lostCall() bool { return r.meantCall && len(r.Calls) == 0 }
