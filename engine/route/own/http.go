package own

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/internal/secret"
)

// HTTP is a router behind a URL. It is safe for concurrent use.
type HTTP struct {
	url, key string
	client   *http.Client
	asked    atomic.Int64
}

// NewHTTP returns a router that sends key, if there is one, to url alone.
func NewHTTP(url, key string) *HTTP {
	return &HTTP{url: url, key: key, client: model.NewHTTPClient(0)}
}

// Route makes one attempt.
func (h *HTTP) Route(ctx context.Context, request route.Request) (Answer, error) {
	hide := secret.ForKeys(h.key)
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, h.url, bytes.NewReader(encode(h.asked.Add(1), request)))
	if err != nil {
		return Answer{}, fail(model.Misconfigured, "cannot be reached: %v", err)
	}
	if post.Header.Set("Content-Type", "application/json"); h.key != "" {
		post.Header.Set("Authorization", "Bearer "+h.key)
	}
	response, err := h.client.Do(post)
	if err != nil {
		return Answer{}, fail(model.Transient, "cannot be reached: %s", excerpt(hide, err.Error()))
	}
	defer response.Body.Close()
	switch body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1)); {
	case response.StatusCode/100 != 2:
		return Answer{}, refusal(response, excerpt(hide, string(body)))
	case err != nil:
		return Answer{}, fail(model.Transient, "broke off its reply: %v", err)
	case len(body) > maxReplyBytes:
		return Answer{}, tooLarge()
	default:
		return read(hide.Bytes(body), hide)
	}
}

// Close drops the idle connections.
func (h *HTTP) Close() { h.client.CloseIdleConnections() }

func refusal(response *http.Response, detail string) error {
	kind, status := model.Refused, response.StatusCode
	switch {
	case status == http.StatusTooManyRequests:
		kind = model.RateLimited
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout:
		kind = model.Transient
	case status/100 == 3:
		kind, detail = model.Misconfigured, "redirects are not followed; give the final address"
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		kind, detail = model.Misconfigured, "check the key that api_key_env names; "+detail
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		kind, detail = model.Misconfigured, "the URL must take a POST; "+detail
	}
	failure := fail(kind, "answered HTTP %d: %s", status, detail)
	failure.Status, failure.RetryAfter = status, admission.RetryAfter(response.Header, time.Now())
	return failure
}

// Router is either kind.
type Router interface {
	Route(ctx context.Context, request route.Request) (Answer, error)
	Close()
}
