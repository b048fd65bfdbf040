// Package target is what a run tests: the offline router, a language or embeddings model, or the
// user's own router. Each of them also runs skills and workflows, as the model behind the engine.
//
// Only this package knows the kinds of target. All other code goes by a target's Traits.
package target

import (
	"context"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Target is a definition together with the way to try cases on it.
type Target struct {
	Definition
	// Open starts the target for one run.
	Open func(Options) (Session, error)
	// Workers is how many trials may run at once. Zero means one.
	Workers int
	// Variables names the environment variables that it is given, keys included.
	Variables []string

	at       problem.Position // of its entry in the project file
	config   *Config          // that defined it; nil for one that is defined in Go
	key      key
	limits   admission.Limits
	connect  connector
	ranker   *Target   // draws up its shortlist, where builtin does not
	launcher *launcher // nil unless it is an agent behind a gateway
	missing  error     // why its program cannot be started
}

// Session is a target during one run.
type Session interface {
	// Begin prepares for some jobs on one variant. It is not called again while they run.
	Begin(ctx context.Context, variant *Variant, jobs []Job) (Try, error)
	// Close adds what the session used to usage. Its error is that of storing something.
	Close(usage *Usage) error
}

// Try runs one job, and may be called concurrently. An error makes the trial no evidence, though the
// transcript is kept. A StopError ends the run, and the job then counts as not run.
type Try func(Job) (transcript.Transcript, error)

// Job is a trial that is yet to be run.
type Job struct {
	*golden.Case
	Repeat int // from 0
}

// StopError ends a run early, as a cap on spending does.
type StopError string

func (e StopError) Error() string { return string(e) }

// Options say how trials are carried out. None of them changes what a trial means.
type Options struct {
	// Listings are the skills of the variant that the session is for, and Variant is its name.
	Listings []skills.Listing
	Variant  string
	Neutral  []string // the skills that may fire on any case
	Cache    string   // a folder of recordings; empty asks afresh
	Offline  bool     // a reply that is not in the cache is an error
	Budget   *Budget
	// Faults stand in front of every language model.
	Faults []faults.Fault
	Seed   uint64
	// Limiter is shared with other callers of the same endpoint. Nil makes a new one.
	Limiter *admission.Limiter
}

// Usage is what targets report at the end of a run.
type Usage struct {
	// Fired counts how often each kind of fault in front of a model did.
	Fired map[string]int `json:"fired,omitempty"`
	// Vectors says, for each embeddings model, where its vectors came from.
	Vectors map[string]route.VectorUse `json:"vectors,omitempty"`
	Judge   Spent                      `json:"judge,omitzero"`
}

// AddVectors adds to the count of where a model's vectors came from.
func (u *Usage) AddVectors(model string, more route.VectorUse) {
	if u.Vectors == nil {
		u.Vectors = map[string]route.VectorUse{}
	}
	sum := u.Vectors[model]
	sum.Embedded, sum.Reused = sum.Embedded+more.Embedded, sum.Reused+more.Reused
	sum.Calls, sum.Tokens = sum.Calls+more.Calls, sum.Tokens+more.Tokens
	sum.Unchecked, sum.Stale = sum.Unchecked || more.Unchecked, sum.Stale || more.Stale
	u.Vectors[model] = sum
}

// Stateless makes Target.Open out of a function that needs no setting up.
func Stateless(try func(context.Context, *Variant, Job) (transcript.Transcript, error)) func(Options) (Session, error) {
	return func(Options) (Session, error) { return stateless(try), nil }
}

type stateless func(context.Context, *Variant, Job) (transcript.Transcript, error)

func (s stateless) Begin(ctx context.Context, variant *Variant, _ []Job) (Try, error) {
	return func(job Job) (transcript.Transcript, error) { return s(ctx, variant, job) }, nil
}

func (stateless) Close(*Usage) error { return nil }
