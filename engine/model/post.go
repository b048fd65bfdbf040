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
	return e.Send(ctx, post, request, reply)
}

// Send is Post with the address and headers of a ready request. It leaves that unchanged, so exchanges can share it.
func (e *Exchange) Send(ctx context.Context, post *http.Request, request, reply any) error {
	e.Request = request
	if err := e.fetch(ctx, post); err != nil {
		return err
	}
	if !e.Succeeded() {
		return errors.New(http.StatusText(e.status))
	}
	return json.Unmarshal(e.Reply, reply)
}
