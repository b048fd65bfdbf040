package tiers

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/skills"
)

// Stack is a model's tiers over one catalogue. It is safe for concurrent use.
type Stack struct {
	config *Config
	ranker route.Ranker
	reads  bool
	own    *catalogue
	byName map[string]*skills.Listing // of the listings that it was made over
}

// Options are what a stack needs to know of the routers around it.
type Options struct {
	Ranker route.Ranker // over the whole catalogue; needed only for a shortlist
	// Reads is set for a router that understands prose. One that matches words would be misled by a note.
	Reads bool
}

// catalogue is the tiers, made ready for some listings.
type catalogue struct {
	offered []skills.Listing
	clauses *clauses
	rules   []rule
	notes   []LookAlike
}

// Declared reports whether a manifest among the listings has anything to say to the tiers.
func Declared(listings []skills.Listing) bool {
	return slices.ContainsFunc(listings, func(l skills.Listing) bool { return !l.Routing.IsZero() })
}

// New prepares the tiers. The config may be nil.
func New(config *Config, listings []skills.Listing, options Options) (*Stack, error) {
	if config.Shortlisted() != nil && options.Ranker == nil {
		return nil, errors.New("a shortlist needs a router that ranks skills, such as builtin or an embeddings model")
	}
	s := &Stack{config: config, ranker: options.Ranker, reads: options.Reads, byName: byName(listings)}
	var err error
	s.own, err = s.over(listings)
	return s, err
}

// RankedBy returns the same tiers with another ranker.
func (s *Stack) RankedBy(ranker route.Ranker) *Stack {
	other := *s
	other.ranker = ranker
	return &other
}

// over returns nil where there are no tiers.
func (s *Stack) over(listings []skills.Listing) (*catalogue, error) {
	if s.config == nil && !Declared(listings) {
		return nil, nil
	}
	c := &catalogue{offered: route.Offered(listings), clauses: clausesOver(s.config, listings), notes: lookAlikesOver(s.config, listings)}
	var err error
	c.rules, err = rulesOver(s.config, c.offered)
	return c, errors.Join(err, c.clauses.err)
}

// Hider returns Hidden for a caller that routes nothing. If a condition does not compile, it hides every skill.
func Hider(config *Config, listings []skills.Listing) func(route.Context) []string {
	s := &Stack{config: config}
	var err error
	if s.own, err = s.over(listings); err == nil {
		return s.Hidden
	}
	names := make([]string, len(listings))
	for i := range listings {
		names[i] = listings[i].Name
	}
	return func(route.Context) []string { return names }
}

// Hidden returns the skills of the stack's catalogue that a user may not see.
func (s *Stack) Hidden(context route.Context) []string {
	var trail route.Trail
	if s.own != nil {
		s.own.clauses.apply(context, &trail)
	}
	return trail.Hidden
}

// Narrowed is a request that has been through the tiers before the model.
type Narrowed struct {
	// Request is what to ask the model. Its Key covers all that the tiers changed.
	Request route.Request
	Changed bool // it offers other skills, or other words, than the one given

	trail   *route.Trail // nil where there are no tiers
	offered []skills.Listing
}

// Narrow takes a request as far as the model. An error is the ranker's, or that of a request's own catalogue.
func (s *Stack) Narrow(ctx context.Context, request route.Request) (_ Narrowed, err error) {
	c := s.own
	if len(request.Skills) > 0 {
		c, err = s.over(s.completed(request.Skills))
	}
	if c == nil || err != nil {
		return Narrowed{Request: request}, err
	}
	p := Narrowed{Request: request, trail: &route.Trail{DecidedBy: route.Model}, offered: c.offered}
	if c.clauses.apply(request.Context, p.trail); len(p.trail.Hidden) > 0 {
		p.offered = slices.DeleteFunc(slices.Clone(c.offered), func(l skills.Listing) bool { return slices.Contains(p.trail.Hidden, l.Name) })
	}
	if len(p.offered) == 0 { // to a router, no skills would mean all of its own
		p.trail.DecidedBy = route.Visibility
		return p, nil
	}
	if p.trail.Matched = match(c.rules, request.Input, p.trail.Hidden); len(p.trail.Matched) == 1 {
		p.trail.DecidedBy = route.Rules
		return p, nil
	}
	if p.offered, err = s.shortlist(ctx, request, len(c.offered), p.offered, p.trail); err != nil {
		return Narrowed{}, err
	}
	if annotated := s.annotate(p.offered, c.notes, p.trail); annotated != nil {
		p.Request.Skills, p.Changed = annotated, true
	} else if len(p.offered) < len(c.offered) {
		p.Request.Skills, p.Changed = p.offered, true
	}
	return p, nil
}

// Settled reports whether a tier has decided, so that the model is not to be asked.
func (p Narrowed) Settled() bool { return p.trail != nil && p.trail.DecidedBy != route.Model }

// Finish makes the decision from the model's, which is zero if a tier has settled the request.
func (p Narrowed) Finish(decision route.Decision) route.Decision {
	if p.trail == nil {
		return decision
	}
	trail := *p.trail
	if decision.Tiers = &trail; trail.DecidedBy == route.Rules && trail.Matched[0] != skills.NoSkill {
		decision.Fired, decision.Calls = []string{trail.Matched[0]}, []route.Call{{Skill: trail.Matched[0]}}
	}
	// A router of the user's own may answer from its own catalogue, whatever it was offered.
	withheld := func(skill string) bool { return !has(p.offered, skill) }
	if i := slices.IndexFunc(decision.Fired, withheld); i >= 0 {
		decision.Malformed = fmt.Sprintf("chose %q, which is not on offer", decision.Fired[i])
		decision.Fired = slices.DeleteFunc(slices.Clone(decision.Fired), withheld)
		decision.Calls = slices.DeleteFunc(slices.Clone(decision.Calls), func(c route.Call) bool { return withheld(c.Skill) })
	}
	decision.Candidates = slices.DeleteFunc(slices.Clone(decision.Candidates), func(c route.Candidate) bool { return withheld(c.Skill) })
	reweigh(&decision, &trail)
	return decision
}

// Route takes a request through every tier, with the given router as the model.
func (s *Stack) Route(ctx context.Context, model route.Router, request route.Request) (decision route.Decision, err error) {
	narrowed, err := s.Narrow(ctx, request)
	if err == nil && !narrowed.Settled() {
		decision, err = model.Route(ctx, narrowed.Request)
	}
	return narrowed.Finish(decision), err
}
