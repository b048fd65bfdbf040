package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// signInWorkers is few, because a subscription is sized for one person at work.
const signInWorkers = 2

// useSignIn makes a host talk to its maker by itself. It refuses every setting that only the gateway could keep to.
func (c *Config) useSignIn(t *Target, entry Entry, l *launcher, problems *problem.List) {
	t.Agent.SignIn, t.Endpoint = true, &model.Config{ID: entry.Model}
	if signedIn := agent.NewSignedIn(entry.Host, c.Getenv); signedIn != nil {
		l.agent = signedIn
	} else {
		t.complain(problems, "only claude-code and codex can run on their own sign-in")
	}
	if c.Flags.BaseURL+c.Flags.APIKeyEnv+entry.BaseURL+entry.APIKeyEnv != "" || entry.Prices != nil ||
		t.limits.RequestsPerMinute+t.limits.TokensPerMinute != 0 {
		t.complain(problems, "on its own sign-in a host makes its own calls, "+
			"so it takes no base URL, key, prices or rate_limit")
	}
	t.checkCalls(entry, problems)
	t.Workers = cmp.Or(t.limits.Concurrency, signInWorkers)
	t.Open = func(options Options) (Session, error) { return l.open(t, options) }
	t.connect = func(s *session) (routerMaker, error) {
		if s.options.Budget != nil || len(s.options.Faults) > 0 {
			return nil, errors.New("on its own sign-in a host makes its own calls, so a cap on calls or cost cannot " +
				"be held, and no fault can be put in front; remove them, or use a key")
		}
		return l.connect(s)
	}
}

// runSignedIn is run with no gateway.
func (a *agentSession) runSignedIn(
	ctx context.Context, host *agent.SignedIn, version string, s start,
) (t transcript.Transcript, end ending, err error) {
	limit := time.Duration(s.turns+1) * a.limits.Timeout
	late := fmt.Errorf("the host did not end in %s; --timeout allows longer", limit)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, late)
	defer cancel()
	s.Model = a.Endpoint.ID
	began := time.Now()
	events, err := host.Watch(ctx, s.Launch, func(c transcript.Conversation) bool {
		return c.Replies() >= s.turns || s.enough != nil && s.enough(c)
	})
	t.Conversation, t.Attempts = events.Conversation, len(events.Conversation)
	t.LatencyMS = float64(time.Since(began).Milliseconds())
	for _, turn := range t.Conversation {
		t.Tokens.Add(turn.Tokens)
	}
	if len(t.Conversation) > 0 {
		t.Served = fmt.Sprintf("%s in %s %s", cmp.Or(events.Served, s.Model), a.Agent.Host, version)
	}
	end.Conversation, end.Opening, end.Ended = t.Conversation, events.Offered, events.Ended
	return t, end, err
}
