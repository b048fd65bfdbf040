//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// behaviour is how an endpoint treats requests. The zero value answers each at once.
type behaviour struct {
	delay     time.Duration
	perSecond float64
	dead      bool
}

// traffic is what an endpoint saw.
type traffic struct {
	requests, rejected int
	answered           int // distinct cases
}

// endpoint is a loopback chat-completions server that always calls the right tool. It shares the
// cores with what is measured, so it decodes and encodes no JSON.
type endpoint struct {
	*httptest.Server
	delay   time.Duration
	replies [skillCount][]byte
	buffers sync.Pool

	mu       sync.Mutex
	limit    *rate.Limiter
	seen     traffic
	answered map[int]bool
}

func newEndpoint(b behaviour) *endpoint {
	e := &endpoint{delay: b.delay, limit: newLimit(b.perSecond), answered: map[int]bool{}}
	e.buffers.New = func() any { return new(bytes.Buffer) }
	for i := range e.replies {
		e.replies[i] = fmt.Appendf(nil, `{"id":"chatcmpl-1","object":"chat.completion","created":1,"model":%q,`+
			`"choices":[{"index":0,"finish_reason":"tool_calls","message":{"role":"assistant","content":null,`+
			`"tool_calls":[{"id":"call_1","type":"function","function":{"name":%q,"arguments":"{}"}}]}}],`+
			`"usage":{"prompt_tokens":5000,"completion_tokens":12,"total_tokens":5012}}`, modelName, skillFor(i))
	}
	if e.Server = httptest.NewServer(e); b.dead {
		e.Close()
	}
	return e
}

// newLimit starts full, and holds one second's worth. Zero admits everything.
func newLimit(perSecond float64) *rate.Limiter {
	return rate.NewLimiter(cmp.Or(rate.Limit(perSecond), rate.Inf), int(perSecond))
}

func (e *endpoint) baseURL() string { return e.URL + "/v1" }

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	number, ok := e.caseOf(r)
	switch {
	case !ok:
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"error":{"message":"the request lacks a case or the whole catalogue"}}`)
	case !e.admit(number):
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
		fmt.Fprint(w, `{"error":{"message":"rate limit reached","code":"rate_limit_exceeded"}}`)
	default:
		time.Sleep(e.delay)
		_, _ = w.Write(e.replies[number%skillCount]) // a client that left shows in its own results
	}
}

func (e *endpoint) caseOf(r *http.Request) (number int, ok bool) {
	body := e.buffers.Get().(*bytes.Buffer)
	defer e.buffers.Put(body)
	body.Reset()
	if size, err := body.ReadFrom(r.Body); err != nil || size < minRequestBytes {
		return 0, false
	}
	_, rest, _ := bytes.Cut(body.Bytes(), []byte(caseMarker))
	digits, _, _ := bytes.Cut(rest, []byte(" "))
	number, err := strconv.Atoi(string(digits))
	return number, err == nil && number >= 0
}

func (e *endpoint) admit(number int) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.seen.requests++
	if !e.limit.Allow() {
		e.seen.rejected++
		return false
	}
	e.answered[number] = true
	return true
}

// drain returns the traffic since the last call.
func (e *endpoint) drain() traffic {
	e.mu.Lock()
	defer e.mu.Unlock()
	seen := e.seen
	seen.answered = len(e.answered)
	e.seen = traffic{}
	clear(e.answered)
	return seen
}
