package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/engine/gateway"
	"github.com/skilldrill/skilldrill/engine/ledger"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/secret"
	"github.com/skilldrill/skilldrill/skills"
)

// launcher is what a target needs to start its agent.
type launcher struct {
	agent     agent.Agent
	upstreams map[gateway.Maker]gateway.Upstream
	secrets   []string // of the agent's environment
	modelOpen bool     // no model, address or key was named for it
}

// agentSession gives each routing case a process and a gateway of its own. The session within it runs the other cases.
type agentSession struct {
	*session
	*launcher
	gateway gateway.Options
	version func() (string, error)
}

// UseScript has a scripted model answer an agent for which no model, address or key was named.
// It reports whether it did. Such a target costs nothing, and does the same every time.
func (t *Target) UseScript(address *url.URL) bool {
	if t.launcher == nil || !t.launcher.modelOpen {
		return false
	}
	for maker, upstream := range t.launcher.upstreams {
		t.launcher.upstreams[maker] = gateway.Upstream{BaseURL: address, Provider: upstream.Provider}
	}
	t.Noisy, t.Prices = false, &Prices{}
	return true
}

// Secrets are the values of the variables that an agent is given.
func (t *Target) Secrets() []string { return cmp.Or(t.launcher, &launcher{}).secrets }

func (l *launcher) open(t *Target, options Options) (Session, error) {
	s, err := t.open(options)
	if err != nil {
		return nil, err
	}
	return s.plain.inner.(agentRouter).agentSession, nil
}

// connect makes the agent a router too, for `route` and for the workflows that ask one.
func (l *launcher) connect(s *session) (routerMaker, error) {
	a := &agentSession{session: s, launcher: l, gateway: gateway.Options{
		Upstreams: maps.Clone(l.upstreams), Client: model.NewHTTPClient(64 << 10), Model: s.Endpoint.ID,
		Timeout: s.limits.Timeout, Limiter: s.limiter(), Meter: s.meter(),
	}}
	a.version = sync.OnceValues(func() (string, error) { return l.agent.Prepare(context.Background()) })
	s.closers = append(s.closers, func(*Usage) error {
		l.agent.Close()
		a.gateway.Client.CloseIdleConnections()
		return nil
	})
	endpoint, err := s.endpoint() // with the run's faults in front
	for maker, upstream := range a.gateway.Upstreams {
		if err == nil && endpoint.Config.BaseURL != s.Endpoint.BaseURL && upstream.BaseURL.String() == s.Endpoint.BaseURL {
			upstream.BaseURL, err = url.Parse(endpoint.Config.BaseURL)
			a.gateway.Upstreams[maker] = upstream
		}
	}
	return func(listings []skills.Listing) (*router, error) {
		return &router{inner: agentRouter{a, &Variant{Listings: listings}}}, nil
	}, err
}

type agentRouter struct {
	*agentSession
	variant *Variant
}

func (r agentRouter) Route(ctx context.Context, request route.Request) (route.Decision, error) {
	t, err := r.choose(ctx, r.variant, request, &golden.Case{})
	return t.Decision, err
}

func (a *agentSession) Begin(ctx context.Context, variant *Variant, jobs []Job) (Try, error) {
	others, err := a.session.Begin(ctx, variant, jobs)
	return func(job Job) (transcript.Transcript, error) {
		switch {
		case job.Routes():
			return a.choose(ctx, variant, job.Request(), job.Case)
		case job.Task.Assignment != nil:
			return a.work(ctx, variant, job)
		default:
			return others(job)
		}
	}, err
}

// start is one run of the agent.
type start struct {
	agent.Launch
	variant *Variant
	turns   int // the most replies that the model gives
	// enough ends it sooner.
	enough func(transcript.Conversation) bool
}

// ending is how a start went. Its err is the agent's own, which may not matter; see run.
type ending struct {
	gateway.Result
	answer string
	ledger *ledger.Ledger
	err    error
}

// run starts the agent behind a gateway. Its error means that the trial is no evidence, whatever the agent did.
func (a *agentSession) run(ctx context.Context, s start) (t transcript.Transcript, end ending, err error) {
	version, err := a.version()
	if err != nil {
		return t, end, err
	}
	if host, signedIn := a.agent.(*agent.SignedIn); signedIn {
		return a.runSignedIn(ctx, host, version, s)
	}
	if err := a.gateway.Limiter.GaveUp(); err != nil {
		return t, end, fmt.Errorf("gave up on the endpoint: %w", err)
	}
	stubs, err := s.variant.serveStubs(&s.Launch)
	if err != nil {
		return t, end, err
	} else if stubs != nil {
		defer func() {
			stubs.Close()
			end.ledger = new(stubs.Ledger().ByMeaning())
			a.hideInLedger(end.ledger)
		}()
	}
	limit := time.Duration(s.turns+1) * a.limits.Timeout
	bounded, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the agent did not end in %s; --timeout allows longer", limit))
	defer cancel()
	options := a.gateway
	options.Lossy = s.variant.front != nil
	options.Enough = func(c transcript.Conversation) bool {
		return c.Replies() >= s.turns || len(c) >= mostTurns || s.enough != nil && s.enough(c)
	}
	g, served, err := gateway.Listen(bounded, options)
	if err != nil {
		return t, end, err
	}
	if err := s.variant.giveModel(&s.Launch, g); err != nil {
		g.Close()
		return t, end, err
	}
	s.Model, s.Key, s.Unconfined = a.Endpoint.ID, gateway.DummyKey, s.variant.Tasks.Unconfined
	end.answer, end.err = a.agent.Run(served, s.Launch)
	end.Result = g.Close()
	a.hideSecrets(&end)
	t.Conversation, t.Tokens, t.Attempts, t.Malformed = end.Conversation, end.Tokens, end.Attempts, end.Malformed
	t.Served, t.LatencyMS = end.Served, float64(end.Latency.Microseconds())/1000
	if version != "" && len(t.Conversation) > 0 { // so that a new version of the host shows as drift
		t.Served = fmt.Sprintf("%s in %s %s", cmp.Or(t.Served, s.Model), a.Agent.Host, version)
	}
	switch {
	case bounded.Err() != nil:
		err = context.Cause(bounded)
	case end.Err != nil:
		err = end.Err
	case len(t.Conversation) == 0 && s.variant.front == nil: // a fault may have taken every request
		err = cmp.Or(end.err, errors.New("the agent asked no model at the address in OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL"))
	}
	return t, end, err
}

func (a *agentSession) hideSecrets(end *ending) {
	masker := secret.ForKeys(a.secrets...)
	end.answer = masker.Text(end.answer)
	if exit, exited := errors.AsType[*agent.ExitError](end.err); exited {
		exit.Message, exit.Log = masker.Text(exit.Message), masker.Text(exit.Log)
	} else if end.err != nil {
		end.err = errors.New(masker.Text(end.err.Error()))
	}
	for i := range end.Conversation {
		turn := &end.Conversation[i]
		turn.Text = masker.Text(turn.Text)
		for j := range turn.Calls {
			call := &turn.Calls[j]
			call.Arguments, call.Result = masker.Text(call.Arguments), masker.Text(call.Result)
		}
	}
}

func (a *agentSession) hideInLedger(seen *ledger.Ledger) {
	masker := secret.ForKeys(a.secrets...)
	for i := range seen.Entries {
		entry := &seen.Entries[i]
		for _, text := range []*string{&entry.Route, &entry.Path, &entry.Body, &entry.IdempotencyKey, &entry.Reply} {
			*text = masker.Text(*text)
		}
	}
}
