package faults

import (
	"net/http"
)

// ExpiredCredentials answers 401, and nothing lands.
type ExpiredCredentials struct{}

func (*ExpiredCredentials) inject(x *exchange) {
	x.fire()
	answer := errorReply(http.StatusUnauthorized, "invalid_token", "the access token has expired")
	answer.header.Set("WWW-Authenticate", `Bearer error="invalid_token"`)
	x.send(answer)
}
