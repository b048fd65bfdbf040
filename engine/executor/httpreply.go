package executor

import (
	"bytes"
	"net/http"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// interpret turns the last reply of an attempt into data or a failure.
func (a *httpAttempt) interpret(answer response) (any, *failure.Failure) {
	quoted := a.env.detail(answer.excerpt)
	if answer.status/100 != 2 {
		failed := failure.New(kindOfStatus(answer.status), "%s answered %d%s", answer.target, answer.status, quoted)
		failed.RetryAfter = retryAfter(answer.status, answer.header)
		return nil, failed
	}
	if answer.flaw != "" {
		return nil, failure.New(failure.Malformed, "the reply of %s %s", answer.target, answer.flaw)
	}
	body, err := decodeBody(answer.body)
	if err != nil {
		return nil, failure.New(failure.Malformed, "the reply of %s is not JSON%s", answer.target, quoted)
	}
	// Masked first, since a mapping could disguise a secret.
	body = a.secrets.credentials.Value(body)
	scope := scopeOf(map[string]any{bodyName: body, statusName: float64(answer.status), inputName: a.call.Input})
	if a.spec.errorWhen != nil {
		reported, err := a.spec.errorWhen.Bool(scope)
		if err != nil {
			return nil, failure.New(failure.Malformed, "the reply of %s does not fit error_when%s", answer.target, a.env.detail(err.Error()))
		}
		if reported {
			return nil, failure.New(failure.SkillError, "%s reports a failure (%s)%s", answer.target, a.spec.errorWhen, quoted)
		}
	}
	if a.spec.reply == nil {
		return body, nil
	}
	data, err := a.spec.reply.Eval(scope)
	if err != nil {
		return nil, failure.New(failure.Malformed, "the reply of %s does not fit its mapping%s", answer.target, a.env.detail(err.Error()))
	}
	return jsonvalue.Copy(data), nil
}

// retryAfter is the pause that a busy backend asks for, or zero.
func retryAfter(status int, header http.Header) time.Duration {
	if status != http.StatusTooManyRequests && status != http.StatusServiceUnavailable {
		return 0
	}
	return admission.RetryAfter(header, time.Now())
}

func kindOfStatus(status int) failure.Kind {
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return failure.CredentialsRefused
	case status == http.StatusTooManyRequests:
		return failure.RateLimited
	case status == http.StatusRequestTimeout:
		return failure.Timeout
	case status >= http.StatusInternalServerError:
		return failure.ServerError
	default:
		return failure.Rejected
	}
}

func decodeBody(body []byte) (any, error) {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	if len(body) == 0 {
		return map[string]any{}, nil
	}
	return jsonvalue.Decode(body)
}
