package target

import (
	"context"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
)

// guessedOutputTokens stands in for a reply's length until one has been seen.
const guessedOutputTokens = 100

// surelyCachedTokens is a catalogue that all of Anthropic's models cache. Some cache a shorter one.
const surelyCachedTokens = 4096

// Estimate is what some jobs would take on one target. Retries come on top.
type Estimate struct {
	Model  string      `json:"model"`
	Trials int         `json:"trials"`
	Reused int         `json:"reused"` // from the cache, or from the run being resumed
	Calls  int         `json:"calls"`
	Tokens model.Usage `json:"tokens"` // guessed from sizes
	Cost   *float64    `json:"cost"`
}

// Estimator is a Session that knows better than one call for each job. It calls nothing to find out.
type Estimator interface {
	Estimate(jobs []Job) Estimate
}

func (s *session) Estimate(jobs []Job) (e Estimate) {
	guesser := &router{tiers: s.plain.tiers}
	if s.shortlist != nil { // builtin stands in, since the real shortlist would take calls
		guesser.tiers = guesser.tiers.RankedBy(route.NewBuiltin(s.options.Listings))
	}
	for _, job := range jobs {
		var narrowed tiers.Narrowed
		at := slotOf(job, job.Request())
		if job.Routes() && !s.Free {
			narrowed, _ = guesser.narrow(context.Background(), &at, job.Request()) // the trial reports any error
		}
		switch _, recorded := s.plain.recorded(at); {
		case recorded:
			e.Reused++
		case narrowed.Settled() || s.Ranks || s.options.Offline || !job.NeedsModel():
		case job.Task != nil && job.Task.Assignment != nil && s.plain.llm != nil:
			replies := job.Task.Assignment.LikelyReplies()
			e.Calls += replies
			e.Tokens.Input += replies * s.plain.llm.Estimate(route.Request{Input: job.Input})
			e.Tokens.Output += replies * guessedOutputTokens
		case !job.Routes() || s.plain.llm == nil:
			e.Calls++ // at least; what a task asks is known only as it runs
		default:
			e.Calls++
			e.Tokens.Input += s.plain.llm.Estimate(narrowed.Request)
			e.Tokens.Output += guessedOutputTokens
			s.countCached(&e.Tokens, narrowed.Request)
		}
	}
	if s.Ranks && s.plain.vectors != nil {
		e.Calls, e.Tokens.Input = s.plain.vectors.Estimate(routingRequests(jobs))
	}
	return e
}

// countCached counts the catalogue as written once and then read, where the provider promises to cache it.
func (s *session) countCached(tokens *model.Usage, request route.Request) {
	shared := s.plain.llm.SharedTokens(model.Question{})
	switch {
	case len(request.Skills) > 0 || shared < surelyCachedTokens || providers.For(s.Endpoint.API, "").CacheReadFactor == 0:
	case tokens.CacheWrite == 0:
		tokens.CacheWrite = shared
	default:
		tokens.CacheRead += shared
	}
}
