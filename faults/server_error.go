package faults

import (
	"cmp"
	"fmt"
	"net/http"
)

// ServerError answers with a 5xx, and nothing lands.
type ServerError struct {
	Status int `json:"status,omitempty"` // zero for 503
}

func (s *ServerError) inject(x *exchange) {
	x.fire()
	x.send(errorReply(cmp.Or(s.Status, http.StatusServiceUnavailable), "server_error", "the server had an error"))
}

func (s *ServerError) check() error {
	if s.Status != 0 && s.Status/100 != 5 {
		return fmt.Errorf("status must be from 500 to 599, not %d", s.Status)
	}
	return nil
}
