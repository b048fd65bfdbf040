package faults

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// ServerError answers with a 5xx, and nothing lands.
type ServerError struct {
	Status int `json:"status,omitempty"` // zero for 503
}

func (s *ServerError) inject(x *exchange) {
	x.fire()
	status := cmp.Or(s.Status, http.StatusServiceUnavailable)
	x.send(x.errorReply("server_error", modelstub.Failure{Status: status, Message: "the server had an error"}))
}

func (s *ServerError) check() error {
	if s.Status != 0 && s.Status/100 != 5 {
		return fmt.Errorf("status must be from 500 to 599, not %d", s.Status)
	}
	return nil
}
