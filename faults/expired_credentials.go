package faults

import (
	"net/http"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// ExpiredCredentials answers 401, and nothing lands.
type ExpiredCredentials struct{}

func (*ExpiredCredentials) inject(x *exchange) {
	x.fire()
	failure := modelstub.Failure{Status: http.StatusUnauthorized, Message: "the access token has expired"}
	answer := x.errorReply("invalid_token", failure)
	answer.header.Set("WWW-Authenticate", `Bearer error="invalid_token"`)
	x.send(answer)
}
