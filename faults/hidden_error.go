package faults

import (
	"net/http"
)

// HiddenError answers 200 with an error object, and nothing lands. Under MCP that object is the
// tool's result, without isError.
type HiddenError struct{}

func (*HiddenError) inject(x *exchange) {
	x.fire()
	body := x.carrying(errorObject("internal_error", "the request was not carried out"))
	x.send(jsonReply(http.StatusOK, body))
}
