package model

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// Kind says what a failure means for trying again.
type Kind int

// The kinds of failure.
const (
	Transient     Kind = iota // the connection, a 5xx or a garbled body
	TimedOut                  // no complete reply in time
	RateLimited               // a 429 that waiting can cure
	Refused                   // this request was rejected, or got an empty or cut-off reply
	TooLarge                  // the request does not fit the model
	Misconfigured             // the key, URL, model name or quota: no request will do better
)

// Failure is an attempt that gave no evidence about the model.
type Failure struct {
	Kind       Kind
	Status     int // HTTP; zero when no reply came
	Message    string
	RetryAfter time.Duration // zero when the endpoint did not say
}

func (f *Failure) Error() string { return f.Message }

// Failf returns a failure of some kind. It wraps no error, so that a callee's own cancelled context
// is not taken for the caller's.
func Failf(kind Kind, format string, args ...any) *Failure {
	return &Failure{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// CutOff is the failure of a reply that the model did not finish.
func CutOff(reason string) *Failure { return Failf(Refused, "the reply was cut off (%s)", reason) }

// Providers share no error code for this, so their wording is all there is to go by.
var tooLargeWording = regexp.MustCompile(`(?i)context[ _](length|size|window)|prompt is too long|array_above_max_length|too many (tools|functions|tokens)|request too large` +
	`|exceeds the maximum number of tokens|function declarations can be specified`)

func tooLarge(status int, body []byte) bool {
	if status == http.StatusTooManyRequests {
		// Here "too many tokens" is a limit on each minute, which waiting cures.
		return bytes.Contains(bytes.ToLower(body), []byte("request too large"))
	}
	return status == http.StatusRequestEntityTooLarge || tooLargeWording.Match(body)
}

func classify(err error, call *Exchange, reported *ReportedError) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	if call.status == 0 {
		if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, http.ErrSchemeMismatch) {
			return Failf(Misconfigured, "%v", err)
		}
		return Failf(Transient, "%v", err)
	}
	status, detail := call.status, strings.Join(strings.Fields(string(call.Reply[:min(len(call.Reply), 300)])), " ")
	if reported != nil {
		detail = reported.Message
		if reported.Status != 0 && call.Succeeded() {
			status = reported.Status // gateways pass an upstream failure on inside a 200
		}
		if reported.BadKey {
			status = http.StatusUnauthorized
		}
	} else if call.Succeeded() {
		detail = "not a model's reply: " + cmp.Or(detail, "no body")
	}
	failure := &Failure{
		Status:     status,
		Message:    strings.ToValidUTF8(fmt.Sprintf("HTTP %d: %.500s", call.status, cmp.Or(detail, http.StatusText(call.status))), ""),
		RetryAfter: namedWait(call.header, call.Reply),
	}
	switch {
	case tooLarge(status, call.Reply):
		failure.Kind = TooLarge
	case reported != nil && reported.QuotaSpent:
		failure.Kind = Misconfigured
	case status == http.StatusTooManyRequests, reported != nil && reported.Overloaded:
		failure.Kind = RateLimited
	case status/100 == 3:
		failure.Kind, failure.Message = Misconfigured, fmt.Sprintf("HTTP %d: redirects are not followed; give the final address as the base URL", status)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		failure.Kind, failure.Message = Misconfigured, failure.Message+"; check the key that --api-key-env or api_key_env names"
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		failure.Kind, failure.Message = Misconfigured, failure.Message+"; check the model's name and the base URL, which often ends in /v1"
	case status == http.StatusPaymentRequired:
		failure.Kind = Misconfigured
	case status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusConflict:
		failure.Kind = Refused
	}
	return failure
}
