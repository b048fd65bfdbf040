// Package failure says what went wrong with a step, whose fault it is, and whether trying again can help.
package failure

import (
	"fmt"
	"time"
)

// Kind is the way in which something failed.
type Kind string

// Failures of a call.
const (
	Timeout            Kind = "timeout"
	Unreachable        Kind = "unreachable"     // nothing was sent
	ConnectionLost     Kind = "connection_lost" // after sending began
	CredentialsRefused Kind = "credentials_refused"
	RateLimited        Kind = "rate_limited"
	ServerError        Kind = "server_error"
	Rejected           Kind = "rejected"    // any other refusal of the request
	Malformed          Kind = "malformed"   // a reply that cannot be read, or is too large
	SkillError         Kind = "skill_error" // the skill itself says that it failed
	Crashed            Kind = "crashed"
	Forbidden          Kind = "forbidden" // by the skill's own declarations, such as a host it did not name
	CircuitOpen        Kind = "circuit_open"
	Misconfigured      Kind = "misconfigured" // such as a missing secret or model: nothing was sent
	Cancelled          Kind = "cancelled"
	Interrupted        Kind = "interrupted" // the engine stopped while a write was under way
)

// Failures of planning and checking.
const (
	NoSkill       Kind = "no_skill"
	BadPlan       Kind = "bad_plan"
	BadReference  Kind = "bad_reference"
	InvalidInput  Kind = "invalid_input"
	InvalidOutput Kind = "invalid_output"
	RuleBroken    Kind = "rule_broken"
	JoinFailed    Kind = "join_failed"
	Denied        Kind = "denied"
	Expired       Kind = "expired" // nobody answered an approval in time
	Stopped       Kind = "stopped" // by a fail step
)

// OfCalls lists the kinds that a call to a skill can end with.
func OfCalls() []Kind {
	return []Kind{Timeout, Unreachable, ConnectionLost, CredentialsRefused, RateLimited, ServerError, Rejected, Malformed, SkillError, Crashed}
}

// Kinds lists every kind.
func Kinds() []Kind {
	return append(OfCalls(), Forbidden, CircuitOpen, Misconfigured, Cancelled, Interrupted, NoSkill, BadPlan, BadReference, InvalidInput, InvalidOutput, RuleBroken, JoinFailed, Denied, Expired, Stopped)
}

// Class says who should look at a failure.
type Class string

// The classes. A model's failure is a bad plan or a bad answer; an outage of its endpoint is engineering's.
const (
	Engineering Class = "engineering"
	Model       Class = "model"
)

// Failure is data, not a Go error: a task goes on from it.
type Failure struct {
	Kind       Kind          `json:"kind"`
	Class      Class         `json:"class"`
	Message    string        `json:"message"`
	RetryAfter time.Duration `json:"retry_after,omitempty"`
}

// New returns a failure of the engineering's.
func New(kind Kind, format string, args ...any) *Failure {
	return &Failure{Kind: kind, Class: Engineering, Message: fmt.Sprintf(format, args...)}
}

// By returns the failure as one of the given class.
func (f Failure) By(class Class) *Failure {
	f.Class = class
	return &f
}

func (f *Failure) String() string { return string(f.Kind) + ": " + f.Message }

// Transient reports whether the same attempt could go better.
func (f *Failure) Transient() bool {
	switch f.Kind {
	case Timeout, Unreachable, ConnectionLost, RateLimited, ServerError, Malformed:
		return true
	case InvalidOutput, RuleBroken:
		return f.Class == Model // a model may answer differently; code will not
	default:
		return false
	}
}

// LeavesDoubt reports whether a write that failed in this way may still have happened.
// Even a 503 may come from a proxy whose backend had already acted, and a redirect that was not
// followed may answer a write that landed.
func (f *Failure) LeavesDoubt() bool {
	switch f.Kind {
	case Timeout, ConnectionLost, ServerError, Malformed, Crashed, Cancelled, Interrupted, Forbidden:
		return true
	default:
		return false
	}
}

// Advice says what to look at first.
func (f *Failure) Advice() string {
	switch f.Kind {
	case Unreachable, ConnectionLost, CircuitOpen:
		return "the backend is unreachable: check that it is running, and its address"
	case Timeout:
		return "the backend is too slow, or unreachable: check its load, or allow a longer timeout"
	case CredentialsRefused:
		return "the backend is up but refused the credentials: renew the secret, since retrying will not help"
	case RateLimited:
		return "the backend is over its rate limit: declare runtime.rate_limit, or try later"
	case ServerError, Malformed, Crashed:
		return "the backend is up but failing: look at its logs"
	default:
		return ""
	}
}
