package model

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

// Gemini sends no Retry-After. It names the wait in a RetryInfo, which gateways pass on as quoted text.
// OpenAI and Groq name it in their message, as in "try again in 1m2.5s", and Azure as "retry after 6 seconds".
var waitWording = lazy.Regexp(`(?i)(?:retryDelay[\\":\s]+|(?:try again|retry) (?:in|after) )` +
	`((?:[\d.]+ ?(?:ms|h|m|s))+)(?:econds?|inutes?|ours?)?\b`)

// namedWait is how long a refusal says to wait, or zero. Its headers count before its body.
func namedWait(header http.Header, body []byte) time.Duration {
	wait := admission.RetryAfter(header, time.Now())
	if milliseconds, err := strconv.Atoi(header.Get("Retry-After-Ms")); err == nil {
		wait = max(wait, time.Duration(milliseconds)*time.Millisecond)
	}
	if wait > 0 {
		return wait
	}
	for _, found := range waitWording().FindAllSubmatch(body, -1) {
		if named, err := time.ParseDuration(strings.ReplaceAll(string(found[1]), " ", "")); err == nil {
			wait = max(wait, named)
		}
	}
	return wait
}
