package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Anthropic's rules, with Sonnet's prices for a million tokens and the highest minimum of any of its models.
const (
	inputPrice, outputPrice = 3.0, 15.0
	writeFactor, readFactor = 1.25, 0.1
	fewestCachedTokens      = 4096
)

const (
	bytesPerToken = 4
	replyTokens   = 50
	replyDelay    = 20 * time.Millisecond // lets requests overlap
)

type bill struct {
	calls, writes    int
	billed, uncached float64
}

// endpoint caches a prompt up to each block that is marked, in the order of tools, system prompt and messages.
// An entry can be read only once the reply that wrote it has begun. No run lasts long enough for one to expire.
type endpoint struct {
	mu     sync.Mutex
	cached map[string]bool
	bill   bill
}

type block map[string]json.RawMessage

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Tools, System []block
		Messages      []struct{ Content []block }
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	blocks := slices.Concat(request.Tools, request.System)
	for _, message := range request.Messages {
		blocks = append(blocks, message.Content...)
	}
	tokens, marked := prefixes(blocks)
	read, written := e.look(marked)
	time.Sleep(replyDelay)
	e.charge(marked, tokens, read, written)
	fmt.Fprintf(w, `{"content": [{"type": "text", "text": "{\"skills\": []}"}], "stop_reason": "end_turn", "usage": {
		"input_tokens": %d, "cache_read_input_tokens": %d, "cache_creation_input_tokens": %d, "output_tokens": %d}}`,
		tokens-read-written, read, written, replyTokens)
}

// prefixes returns the size of a prompt, and the starts of it that are marked and long enough, shortest first.
func prefixes(blocks []block) (tokens int, marked []string) {
	var prompt strings.Builder
	for _, b := range blocks {
		isMarked := b["cache_control"] != nil
		delete(b, "cache_control")
		_ = json.NewEncoder(&prompt).Encode(b) // it was read as JSON
		if isMarked && prompt.Len()/bytesPerToken >= fewestCachedTokens {
			marked = append(marked, prompt.String())
		}
	}
	return prompt.Len() / bytesPerToken, marked
}

func (e *endpoint) look(marked []string) (read, written int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, prefix := range marked {
		if e.cached[prefix] {
			read = len(prefix) / bytesPerToken
		}
		written = len(prefix)/bytesPerToken - read
	}
	return read, written
}

func (e *endpoint) charge(marked []string, tokens, read, written int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, prefix := range marked {
		e.cached[prefix] = true
	}
	if e.bill.calls++; written > 0 {
		e.bill.writes++
	}
	paid := float64(tokens-read-written) + float64(read)*readFactor + float64(written)*writeFactor
	e.bill.billed += (paid*inputPrice + replyTokens*outputPrice) / 1e6
	e.bill.uncached += (float64(tokens)*inputPrice + replyTokens*outputPrice) / 1e6
}

func (e *endpoint) total() bill {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.bill
}
