package model

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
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
	// CallLost is set when the endpoint could not parse what the model wrote. That is an answer, and is scored:
	// trying again until a call parses would hide the model's mistake.
	CallLost bool
	// Empty is set when the reply came whole, and has neither text nor call.
	Empty bool
}

func (f *Failure) Error() string { return f.Message }

// Failf returns a failure of some kind. It wraps no error, so that a callee's own cancelled context
// is not taken for the caller's.
func Failf(kind Kind, format string, args ...any) *Failure {
	return &Failure{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// CutOff is the failure of a reply that the model did not finish.
func CutOff(reason string) *Failure { return Failf(Refused, "the reply was cut off (%s)", reason) }

// wordingBytes is how much of a body is searched for the cause of a failure. Searching 4 MiB takes seconds.
const wordingBytes = 32 << 10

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
	opening := call.Reply[:min(len(call.Reply), wordingBytes)]
	wording := string(opening)
	if reported != nil {
		detail, wording = reported.Message, reported.wording()
		if reported.Status != 0 && call.Succeeded() {
			status = reported.Status // gateways pass an upstream failure on inside a 200
		}
	} else if call.Succeeded() {
		detail = "not a model's reply: " + cmp.Or(detail, "no body")
	}
	failure := &Failure{
		Status:     status,
		Message:    strings.ToValidUTF8(fmt.Sprintf("HTTP %d: %.500s", call.status, cmp.Or(detail, http.StatusText(call.status))), ""),
		RetryAfter: namedWait(call.header, opening),
	}
	failure.decideKind(wording, *cmp.Or(reported, &ReportedError{}))
	return failure
}

// statusNoCapacity is Groq's answer when its flex tier is full.
const statusNoCapacity = 498

// decideKind goes by the status, unless the wording says that the status misleads. It adds advice to the message.
func (f *Failure) decideKind(wording string, reported ReportedError) {
	switch status := f.Status; {
	case unreadableOutputWording().MatchString(reported.wording()):
		f.Kind, f.CallLost = Refused, true
	case flagged(status, wording):
		f.Kind = Refused
	case tooLarge(status, wording):
		f.Kind = TooLarge
	case reported.QuotaSpent, status == http.StatusBadRequest && unusableWording().MatchString(wording):
		f.Kind = Misconfigured
	case status == http.StatusTooManyRequests, status == statusNoCapacity, reported.Overloaded,
		status == http.StatusPaymentRequired && f.RetryAfter > 0: // OpenRouter's limit on the cost of calls in flight
		f.Kind = RateLimited
	case status/100 == 3:
		f.Kind = Misconfigured
		f.Message = fmt.Sprintf("HTTP %d: redirects are not followed; give the final address as the base URL", status)
	case status == http.StatusUnauthorized, status == http.StatusForbidden,
		status == http.StatusBadRequest && wrongKeyWording().MatchString(wording):
		f.Kind = Misconfigured
		f.Message += "; check the key that --api-key-env or api_key_env names"
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		f.Kind = Misconfigured
		f.Message += "; check the model's name and the base URL, which often ends in /v1"
	case status == http.StatusPaymentRequired:
		f.Kind = Misconfigured
	case status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusConflict:
		f.Kind = Refused
	}
}
