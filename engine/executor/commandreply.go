package executor

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// The kernel tells only the program that it was refused, so a refusal is known by the program's words.
var refusal = lazy.Regexp(`(?i)permission denied|operation not permitted|\bEACCES\b|\bEPERM\b|\bEAI_AGAIN\b|temporary failure in name resolution`)

// interpret turns a program's end into data or a failure.
func (a *commandAttempt) interpret(ctx context.Context) (any, *failure.Failure) {
	logged := a.log()
	switch {
	case a.stdout.flooded:
		return nil, failure.New(failure.Malformed, "the output of %s is over the limit of 4 MiB", a.title)
	case a.exit != nil && ctx.Err() != nil:
		failed := Interrupted(ctx)
		failed.Message = a.title + ": " + failed.Message + a.env.detail(logged)
		return nil, failed
	}
	text := bytes.TrimSpace(bytes.TrimPrefix(a.stdout.text, []byte("\uFEFF")))
	quoted := func() string { return excerpt(a.secrets.Text(string(text))) }
	reply, err := jsonvalue.Decode(text)
	reply = a.secrets.credentials.Value(reply)
	fields, _ := reply.(map[string]any)
	var failed *failure.Failure
	switch {
	case a.spec.reportsFailure(fields):
		return nil, a.reported(fields)
	case a.exit != nil:
		failed = failure.New(failure.Crashed, "%s ended with %v%s", a.title, a.exit, a.env.detail(cmp.Or(logged, quoted())))
	case len(text) == 0, err == nil && reply == nil:
		failed = failure.New(failure.Malformed, "%s gave no result%s", a.title, a.env.detail(logged))
	case err != nil:
		failed = failure.New(failure.Malformed, "the output of %s is not one JSON value%s", a.title, a.env.detail(withLog(quoted(), logged)))
	default:
		if data, wrapped := fields["data"]; wrapped && hasStatus(fields, string(Success), "ok") && !slices.Contains(a.spec.outputFields, "data") {
			return data, nil
		}
		return reply, nil
	}
	return nil, a.blameSandbox(failed, a.stderr.String())
}

// reportsFailure takes the looser words only beside an error, since a payment's own status may be failed.
func (c *commandSpec) reportsFailure(reply map[string]any) bool {
	return hasStatus(reply, string(Error)) ||
		hasStatus(reply, "failed", "failure") && reply["error"] != nil && !slices.Contains(c.outputFields, "status")
}

func hasStatus(reply map[string]any, words ...string) bool {
	status, _ := reply["status"].(string)
	return slices.Contains(words, status)
}

// reported reads a reply that reports a failure. Its error is a message, or a message and a kind.
func (a *commandAttempt) reported(reply map[string]any) *failure.Failure {
	described, _ := reply["error"].(map[string]any)
	message := a.log()
	for _, candidate := range []any{described["message"], reply["error"], reply["message"]} {
		if candidate != nil {
			message = a.secrets.Text(jsonvalue.Text(candidate))
			break
		}
	}
	failed := failure.New(failure.SkillError, "%s reports a failure%s", a.title, a.env.detail(phrase.OneLine(phrase.Shorten(message, logLength))))
	kind, _ := described["kind"].(string)
	if slices.Contains(append(failure.OfCalls(), failure.InvalidInput, failure.Misconfigured), failure.Kind(kind)) {
		failed.Kind = failure.Kind(kind)
	}
	if failed.Kind != failure.SkillError && failed.Kind != failure.Crashed {
		return failed
	}
	return a.blameSandbox(failed, message)
}

func (a *commandAttempt) blameSandbox(failed *failure.Failure, complaint string) *failure.Failure {
	if !a.policy.Confined || !refusal().MatchString(complaint) {
		return failed
	}
	return failure.New(failure.Forbidden, "%s; it runs in the sandbox, which refuses the files and network that its manifest does not declare", failed.Message)
}
