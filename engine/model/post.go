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
	e.Request, post.Header = request, header.Clone()
	post.Header.Set("Content-Type", "application/json")
	response, err := e.Do(post)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if !e.Succeeded() {
		return errors.New(http.StatusText(e.status))
	}
	return json.Unmarshal(e.Reply, reply)
}
