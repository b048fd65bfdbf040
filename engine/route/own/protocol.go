// Package own asks a user's own router, by command or HTTP. docs/own-router.md is the protocol.
// Every error is a *model.Failure or the context's, and none is ever an abstention.
package own

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/secret"
)

const (
	protocolVersion = 1
	maxReplyBytes   = 4 << 20
)

// Func is a router. The request's Skills are those on offer.
type Func func(ctx context.Context, request route.Request) (Answer, error)

// Answer is what a router chose. With no skills and no calls, it chose none.
type Answer struct {
	Skills     []string          `json:"skills,omitempty"`
	Calls      []Call            `json:"calls,omitempty"` // in place of Skills, or beside them
	Candidates []route.Candidate `json:"candidates,omitempty"`
	Text       string            `json:"text,omitempty"`
	Served     string            `json:"served,omitempty"` // the version or model that answered
	Usage      model.Usage       `json:"usage,omitzero"`
}

// Call is a skill with its arguments: anything that marshals to a JSON object, a string that holds one, or nil.
type Call struct {
	Skill     string `json:"skill"`
	Arguments any    `json:"arguments,omitempty"`
}

// encode writes a request as one line, in which every key is present.
func encode(id int64, request route.Request) []byte {
	line, _ := json.Marshal(map[string]any{ // all of it was read from JSON or YAML
		"protocol": protocolVersion, "id": id, "input": request.Input,
		"history": orEmpty(request.History, "[]"), "profile": orEmpty(request.Profile, "{}"), "skills": orEmpty(request.Skills, "[]"),
	})
	return append(line, '\n')
}

func orEmpty(value any, empty string) json.RawMessage {
	if encoded, _ := json.Marshal(value); string(encoded) != "null" {
		return encoded
	}
	return json.RawMessage(empty)
}

type reply struct {
	Answer
	Protocol   int     `json:"protocol"`
	ID         *int64  `json:"id"`
	Error      any     `json:"error"`
	RetryAfter float64 `json:"retry_after"` // seconds
}

func decode(body []byte, hide *secret.Masker) (r reply, err error) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	switch {
	case len(bytes.TrimSpace(body)) == 0:
		return r, fail(model.Refused, "gave an empty reply")
	case !json.Valid(body):
		return r, fail(model.Refused, "gave a reply that is not one JSON object: %s", excerpt(hide, string(body)))
	}
	err = decoder.Decode(&r)
	if r.Protocol > protocolVersion {
		return r, fail(model.Misconfigured, "speaks protocol %d, and this build knows only %d", r.Protocol, protocolVersion)
	}
	if err != nil {
		return r, fail(model.Refused, "gave a reply with a value of the wrong type: %s", excerpt(hide, string(body)))
	}
	return r, nil
}

func (r reply) answer(hide *secret.Masker) (Answer, error) {
	switch failed := r.Error != nil && r.Error != "" && r.Error != false; {
	case failed && r.RetryAfter > 0:
		failure := fail(model.RateLimited, "asked for a pause: %s", excerpt(hide, fmt.Sprint(r.Error)))
		failure.RetryAfter = time.Duration(min(r.RetryAfter, time.Hour.Seconds()) * float64(time.Second))
		return Answer{}, failure
	case failed:
		return Answer{}, fail(model.Refused, "reported an error: %s", excerpt(hide, fmt.Sprint(r.Error)))
	case r.Skills == nil && r.Calls == nil:
		return Answer{}, fail(model.Refused, `gave neither skills nor calls; for no skill, reply {"skills": []}`)
	case slices.ContainsFunc(r.Calls, func(c Call) bool { return c.Skill == "" }):
		return Answer{}, fail(model.Refused, `gave a call with no "skill"`)
	case !r.Usage.Valid():
		return Answer{}, fail(model.Refused, "gave a negative usage, or one with a part larger than its total")
	}
	r.Text = hide.Text(r.Text)
	return r.Answer, nil
}

func read(body []byte, hide *secret.Masker) (Answer, error) {
	r, err := decode(body, hide)
	if err != nil {
		return Answer{}, err
	}
	return r.answer(hide)
}

func fail(kind model.Kind, format string, args ...any) *model.Failure {
	return model.Failf(kind, "the router "+format, args...)
}

func tooLarge() error { return fail(model.Refused, "gave a reply larger than the limit of 4 MiB") }

// excerpt shortens what a router said, and hides the secrets that it was given and may echo.
func excerpt(hide *secret.Masker, text string) string {
	return phrase.Shorten(phrase.OneLine(hide.Text(text)), 300)
}
