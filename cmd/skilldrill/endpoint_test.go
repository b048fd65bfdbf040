package main

import (
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// endpoint is a stub model on loopback, which remembers what it was asked.
type endpoint struct {
	url    string
	server *httptest.Server

	mu       sync.Mutex
	model    modelstub.Model
	requests []modelstub.Request
}

func serve(model modelstub.Model) *endpoint {
	e := &endpoint{model: model}
	e.server = httptest.NewServer(modelstub.Model(func(request modelstub.Request) modelstub.Reply {
		e.mu.Lock()
		e.requests = append(e.requests, request)
		model := e.model
		e.mu.Unlock()
		return model(request)
	}))
	DeferCleanup(e.server.Close)
	e.url = e.server.URL + "/v1"
	return e
}

// become changes the model behind the address, and forgets the requests so far.
func (e *endpoint) become(model modelstub.Model) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.model, e.requests = model, nil
}

func (e *endpoint) asked() []modelstub.Request {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.requests)
}

func (e *endpoint) inputs() (inputs []string) {
	for _, request := range e.asked() {
		inputs = append(inputs, request.Input)
	}
	return inputs
}

func (e *endpoint) runArgs() []string {
	return []string{"run", "--model", "openai:stub", "--base-url", e.url, "--format", "json"}
}

// perfect calls the tool that the input begins with.
func perfect(request modelstub.Request) modelstub.Reply {
	word, _, _ := strings.Cut(request.Input, " ")
	if slices.ContainsFunc(request.Tools, func(tool modelstub.Tool) bool { return tool.Name == word }) {
		return calling(word)
	}
	return modelstub.Reply{Text: "No tool is needed."}
}

// patchy is wrong on a fixed fifth or so of all inputs.
func patchy(request modelstub.Request) modelstub.Reply {
	if crc32.ChecksumIEEE([]byte(request.Input))%5 == 0 {
		return calling("refunds", "shipping")
	}
	return perfect(request)
}

// perfectBut gives one reply to the inputs that begin with any of the prefixes.
func perfectBut(reply modelstub.Reply, prefixes ...string) modelstub.Model {
	return func(request modelstub.Request) modelstub.Reply {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(request.Input, prefix) }) {
			return reply
		}
		return perfect(request)
	}
}

// heldUntil is perfect, but answers nothing until so many requests are waiting.
func heldUntil(waiting int32) modelstub.Model {
	var seen atomic.Int32
	open := make(chan struct{})
	return func(request modelstub.Request) modelstub.Reply {
		if seen.Add(1) == waiting {
			close(open)
		}
		select {
		case <-open:
		case <-request.HTTP.Context().Done():
		}
		return perfect(request)
	}
}

func always(reply modelstub.Reply) modelstub.Model { return perfectBut(reply, "") }

func calling(tools ...string) modelstub.Reply { return modelstub.Reply{Calls: tools} }

func failing(status int, message string) modelstub.Reply {
	return modelstub.Reply{Wire: modelstub.Error(status, message)}
}

func throttling(retryAfter, message string) modelstub.Reply {
	return modelstub.Reply{Wire: func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		modelstub.Error(http.StatusTooManyRequests, message)(w, r)
	}}
}

func hanging() modelstub.Reply {
	return modelstub.Reply{Wire: func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }}
}
