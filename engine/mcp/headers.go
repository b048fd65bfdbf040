package mcp

import (
	"context"
	"encoding/json"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// lacksHeaders finds the refusal of a call whose x-mcp-header arguments did not also come as headers.
// A server gives it before it runs the tool.
func lacksHeaders(fault *Fault) bool {
	var reply struct{ Error struct{ Code int } }
	return fault != nil && fault.Status == http.StatusBadRequest &&
		json.Unmarshal([]byte(fault.Detail), &reply) == nil && reply.Error.Code == sdk.CodeHeaderMismatch
}

// learnHeaders lists the tools, which is how the SDK learns of such arguments, and is false if the caller leaves first.
// It does so once a session, since the SDK forgets a page while it asks for it again.
func (s *Server) learnHeaders(ctx context.Context, open *session) bool {
	open.learning.Do(func() {
		go func() {
			defer close(open.learnt)
			_, _ = s.List(s.life) // without a list, the call is turned away again
		}()
	})
	select {
	case <-open.learnt:
		return true
	case <-ctx.Done():
		return false
	}
}
