package engine

import (
	"time"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
)

// Backend is what answered an attempt.
type Backend string

// The backends.
const (
	RemoteBackend Backend = "remote"
	LocalBackend  Backend = "local" // the skill's own code
	StubBackend   Backend = "stub"
	ModelBackend  Backend = "model"
	ScriptBackend Backend = "script"
	NoBackend     Backend = "none" // the engine did the work itself
)

func (b Backend) real() bool { return b == RemoteBackend || b == LocalBackend }

// Attempt is the log of one call to a skill, or to the planner.
type Attempt struct {
	Step      string              `json:"step"`
	Skill     string              `json:"skill,omitempty"`
	Version   string              `json:"version,omitempty"`
	Attempt   int                 `json:"attempt"`
	Backend   Backend             `json:"backend"`
	Took      time.Duration       `json:"took"`
	Failure   *failure.Failure    `json:"failure,omitempty"`
	Exchanges []executor.Exchange `json:"exchanges,omitempty"`
}

// Outage reports whether the attempt failed for a reason outside the project: a remote backend or
// a model gave no answer, or the call could not be made here.
func (a *Attempt) Outage() bool {
	if a.Failure == nil || a.Failure.Class == failure.Model || a.Backend == ScriptBackend || a.Backend == NoBackend {
		return false
	}
	switch a.Failure.Kind {
	case failure.Misconfigured, failure.CircuitOpen:
		return true
	case failure.Timeout, failure.Unreachable, failure.ConnectionLost, failure.RateLimited, failure.ServerError, failure.CredentialsRefused:
		return a.Backend == RemoteBackend || a.Backend == ModelBackend
	case failure.Malformed, failure.Rejected:
		return a.Backend == ModelBackend
	default:
		return false
	}
}
