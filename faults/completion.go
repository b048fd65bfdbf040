package faults

import "github.com/skilldrill/skilldrill/faults/modelstub"

// completion is what a model said, in any API. Only its first call is read.
type completion = modelstub.Reply

// rewriteCompletion lets a model answer, and changes what it said.
func (x *exchange) rewriteCompletion(change func(completion) completion) {
	answer := x.land()
	if answer == nil {
		return
	}
	if body, fits := modelstub.Rewrite(x.request, x.body, answer.body, change); fits {
		x.fire()
		answer = answer.with(answer.header.Get("Content-Type"), body)
	}
	x.send(answer)
}
