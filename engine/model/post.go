package model

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
)

// Post sends a request as JSON, and decodes a successful reply. It is for a provider that has no SDK.
func (e *Exchange) Post(ctx context.Context, address string, header http.Header, request, reply any) error {
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, address, nil)
	if err != nil {
		return Failf(Misconfigured, "%v", err)
	}
	post.Header = header.Clone()
	post.Header.Set("Content-Type", "application/json")
	if err := e.Send(ctx, post, request); err != nil {
		return err
	}
	return json.Unmarshal(e.Reply, reply)
}

// Send posts a request with the address and headers of a ready one, and leaves a successful reply in Reply.
// It does not change the ready request, so exchanges can share it.
func (e *Exchange) Send(ctx context.Context, post *http.Request, request any) error {
	e.Request = request
	if err := e.fetch(ctx, post); err != nil {
		return err
	}
	if !e.Succeeded() {
		return errors.New(http.StatusText(e.status))
	}
	return nil
}
