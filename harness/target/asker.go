package target

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/hash"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Question is one thing to ask a model outside any trial.
type Question struct {
	ID     string // with Repeat and Text, it finds the recorded reply
	Repeat int
	Text   string
	// Usable says whether a recorded reply will do; if not, the model is asked again. Nil takes any.
	Usable func(reply string) bool
}

// Asker asks a model, host or agent questions under fixed instructions. The judge and the writer are each one.
// Its methods may be called concurrently.
type Asker struct {
	session      *session
	agent        *agentSession // nil for a plain model
	variant      *Variant      // the agent's, which has no skills and no stubs
	instructions string

	mu   sync.Mutex
	used Spent
	stop error
}

// Spent is what an Asker took. Recorded replies count for nothing.
type Spent struct {
	Calls  int         `json:"calls"`
	Tokens model.Usage `json:"tokens"`
}

// Add counts more.
func (s *Spent) Add(more Spent) {
	s.Calls += more.Calls
	s.Tokens.Add(more.Tokens)
}

// OpenAsker starts a target for questions, and calls nothing yet. It shares the run's caps and recordings, and
// none of its faults. Of the project, it takes only whether programs are confined.
func (t *Target) OpenAsker(instructions string, options Options, project *Variant) (*Asker, error) {
	opened, err := t.Open(Options{Cache: options.Cache, Offline: options.Offline, Budget: options.Budget})
	a := &Asker{variant: &Variant{}, instructions: instructions}
	a.variant.Tasks.Unconfined = project.Tasks.Unconfined
	switch s := opened.(type) {
	case *agentSession:
		a.session, a.agent = s.session, s
	case *session:
		if a.session = s; err == nil && s.newPrompter != nil {
			s.prompter, err = s.newPrompter()
		}
	}
	if err == nil && a.agent == nil && (a.session == nil || a.session.prompter == nil) {
		err = errors.New("it answers no prompts")
	}
	if err != nil {
		return nil, err
	}
	return a, nil
}

// Workers is how many questions it may be asked at once.
func (a *Asker) Workers() int { return max(a.session.Workers, 1) }

// Ask returns the text of the reply, with an error if it was cut off. After a StopError, such as a cap, no more should be asked.
func (a *Asker) Ask(ctx context.Context, q Question) (reply string, err error) {
	if a.agent != nil {
		reply, err = a.askAgent(ctx, q.Text)
	} else {
		reply, err = a.askModel(ctx, q)
	}
	if stop, stops := errors.AsType[StopError](err); stops {
		a.end(stop)
	}
	return reply, err
}

// Estimate guesses what the questions would take, if each reply is so many tokens long. It calls nothing.
func (a *Asker) Estimate(ctx context.Context, questions []Question, replyTokens int) Estimate {
	const bytesInToken = 4
	e := Estimate{Model: a.session.Name, Trials: len(questions)}
	for _, q := range questions {
		if _, recorded := a.recorded(ctx, q); recorded {
			e.Reused++
		} else if !a.session.options.Offline {
			e.Calls++
			e.Tokens.Input += (len(a.instructions) + len(q.Text)) / bytesInToken
			e.Tokens.Output += replyTokens
		}
	}
	if prices := a.session.Prices; prices != nil {
		e.Cost = new(prices.Cost(e.Tokens))
	}
	return e
}

func (a *Asker) prompt(q Question) (model.Question, slot) {
	prompt := model.Prompt(q.Text)
	prompt.System = a.instructions
	return prompt, slot{caseID: q.ID, repeat: q.Repeat, request: hash.Of([]model.Question{prompt})}
}

func (a *Asker) recorded(ctx context.Context, q Question) (string, bool) {
	if a.agent != nil {
		return "", false
	}
	prompter := a.session.prompter
	_, at := a.prompt(q)
	raw, found := prompter.recorded(at)
	if !found {
		return "", false
	}
	reply, err := prompter.llm.Replay(ctx, []byte(raw))
	return reply.Text, err == nil && (prompter.offline || q.Usable == nil || q.Usable(reply.Text))
}

func (a *Asker) askModel(ctx context.Context, q Question) (string, error) {
	prompter := a.session.prompter
	if reply, recorded := a.recorded(ctx, q); recorded {
		return reply, nil
	} else if prompter.offline {
		return "", errNotRecorded
	}
	question, at := a.prompt(q)
	outcome, err := prompter.llm.Call(ctx, question)
	if a.spend(outcome.Attempts, outcome.Usage); err != nil {
		return outcome.Text, err
	}
	if err := prompter.record(at, string(outcome.Raw)); err != nil { // or more replies would be paid for, and lost
		a.session.noteUnstored(err)
		return "", StopError(err.Error())
	}
	return outcome.Text, nil
}

// askAgent does not let a host act, since the text that it reads may tell it to.
func (a *Asker) askAgent(ctx context.Context, question string) (string, error) {
	s := start{variant: a.variant, turns: defaultLookTurns}
	s.Prompt = a.instructions + "\n\n" + question
	if a.agent.Agent.Host != "" {
		place, err := openWorkspace()
		if err != nil {
			return "", err
		}
		defer place.remove()
		s.Workspace = place.dir
	}
	t, end, err := a.agent.run(ctx, s)
	if a.spend(t.Attempts, t.Tokens); a.agent.Agent.Host != "" {
		end.answer = cmp.Or(lastReply(t.Conversation).Text, end.answer)
	}
	return end.answer, cmp.Or(err, end.err)
}

func (a *Asker) spend(calls int, tokens model.Usage) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.used.Add(Spent{calls, tokens})
}

func (a *Asker) end(why StopError) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stop == nil {
		a.stop = why
	}
}

// Stopped returns the StopError after which it answers no more, or nil.
func (a *Asker) Stopped() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.stop
}

// Close returns what it took. Its error is that of storing something.
func (a *Asker) Close(usage *Usage) (Spent, error) { return a.used, a.session.Close(usage) }

func (t *Target) answers() bool { return t.Prompts || t.Agent != nil }

// beside returns the target that has a role, such as judge, beside the models under test.
func (c *Config) beside(models []*Target, role, name string, at problem.Position) (*Target, error) {
	own := *c
	own.Names, own.NamesAt = []string{name}, at
	own.Flags.Offering, own.Flags.SystemPrompt, own.Defaults.SystemPrompt = Offering{}, "", ""
	own.Flags.SignIn = c.Flags.SignIn && c.Entries[name].spelt(name).Host != ""
	// The flags are about the models under test, if any of them has an endpoint.
	i := slices.IndexFunc(models, func(t *Target) bool { return t.Endpoint != nil })
	isTested := slices.ContainsFunc(models, func(t *Target) bool { return t.Name == name })
	if entry := c.Entries[name]; i >= 0 && !isTested && cmp.Or(entry.BaseURL, entry.APIKeyEnv) != "" {
		own.Flags.BaseURL, own.Flags.APIKeyEnv = "", ""
	}
	found, err := own.Targets()
	if err == nil && i >= 0 && found[0].Endpoint != nil &&
		!sameHost(found[0].Endpoint.BaseURL, models[i].Endpoint.BaseURL) {
		own.Flags.APIKeyEnv = "" // that key was named for another host
		found, err = own.Targets()
	}
	var problems problem.List
	for _, mistake := range problem.Of(err) {
		problems.Addf(mistake.At, "the %s: %s", role, mistake.Message)
	}
	if err == nil && !found[0].answers() {
		problems.Addf(at,
			"the %s must be a language model or an agent, such as openai:NAME; this one only routes", role)
	}
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	return found[0], nil
}
