package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/golden/grade/judge"
	"github.com/skilldrill/skilldrill/internal/hash"
)

// JudgeUse is what a run's judge took. Recorded replies count for nothing.
type JudgeUse struct {
	Calls  int         `json:"calls"`
	Tokens model.Usage `json:"tokens"`
}

// Add counts more.
func (u *JudgeUse) Add(more JudgeUse) {
	u.Calls += more.Calls
	u.Tokens.Add(more.Tokens)
}

// Judging is a judge during one run. Its methods may be called concurrently, and on nil, which is no judge.
type Judging struct {
	session *session
	agent   *agentSession // nil for a plain model
	variant *Variant      // the agent's, which has no skills and no stubs

	checked sync.Once
	mu      sync.Mutex
	used    JudgeUse
	stop    error
}

// OpenJudge starts a target as a judge. It shares the run's caps and recordings, and none of its faults.
func (t *Target) OpenJudge(options Options, project *Variant) (*Judging, error) {
	if t == nil {
		return nil, nil
	}
	opened, err := t.Open(Options{Cache: options.Cache, Offline: options.Offline, Budget: options.Budget})
	j := &Judging{variant: &Variant{}}
	j.variant.Tasks.Unconfined = project.Tasks.Unconfined
	switch s := opened.(type) {
	case *agentSession:
		j.session, j.agent = s.session, s
	case *session:
		if j.session = s; err == nil && s.newPrompter != nil {
			s.prompter, err = s.newPrompter()
		}
	}
	if err == nil && j.agent == nil && (j.session == nil || j.session.prompter == nil) {
		err = errors.New("it answers no prompts")
	}
	if err != nil {
		return nil, fmt.Errorf("the judge %s: %w", t.Name, err)
	}
	return j, nil
}

// Check asks the questions with known answers, once. A judge that fails them ends the run, with a StopError.
func (j *Judging) Check(ctx context.Context) error {
	if j == nil {
		return nil
	}
	j.checked.Do(func() {
		if err := judge.Check(ctx, j.For(0)); err != nil && ctx.Err() == nil {
			j.end(StopError(fmt.Sprintf("the judge %s: %v", j.session.Name, err)))
		}
	})
	return cmp.Or(ctx.Err(), j.Stopped())
}

// Workers is how many trials it may grade at once.
func (j *Judging) Workers() int {
	if j == nil {
		return 1
	}
	return max(j.session.Workers, 1)
}

// Graders returns the graders with this judge, for the given repeat of a case.
func (j *Judging) Graders(graders []grade.Grader, repeat int) []grade.Grader {
	if j == nil {
		return graders
	}
	return grade.WithJudge(graders, judge.With(j.For(repeat)))
}

// For returns the way to ask about one repeat. Each has its own recorded replies, so that a slip is not repeated.
func (j *Judging) For(repeat int) judge.Ask {
	return func(ctx context.Context, caseID, question string, usable func(string) bool) (reply string, err error) {
		if j.agent != nil {
			reply, err = j.askAgent(ctx, question)
		} else {
			reply, err = j.askModel(ctx, slot{caseID: caseID, repeat: repeat}, question, usable)
		}
		if stop, stops := errors.AsType[StopError](err); stops {
			j.end(stop)
		}
		return reply, err
	}
}

func (j *Judging) askModel(ctx context.Context, at slot, text string, usable func(string) bool) (string, error) {
	prompter, question := j.session.prompter, model.Prompt(text)
	question.System = judge.Instructions
	at.request = hash.Of([]model.Question{question})
	if raw, recorded := prompter.recorded(at); recorded {
		if reply, err := prompter.llm.Replay(ctx, []byte(raw)); err == nil && (prompter.offline || usable(reply.Text)) {
			return reply.Text, nil
		}
	}
	if prompter.offline {
		return "", errNotRecorded
	}
	outcome, err := prompter.llm.Call(ctx, question)
	if j.spend(outcome.Attempts, outcome.Usage); err != nil {
		return "", err
	}
	if err := prompter.record(at, string(outcome.Raw)); err != nil { // or more replies would be paid for, and lost
		j.session.noteUnstored(err)
		return "", StopError(err.Error())
	}
	return outcome.Text, nil
}

// askAgent does not let a host act, since the transcript that it reads may tell it to.
func (j *Judging) askAgent(ctx context.Context, question string) (string, error) {
	s := start{variant: j.variant, turns: defaultLookTurns}
	s.Prompt = judge.Instructions + "\n\n" + question
	if j.agent.Agent.Host != "" {
		place, err := openWorkspace()
		if err != nil {
			return "", err
		}
		defer place.remove()
		s.Workspace = place.dir
	}
	t, end, err := j.agent.run(ctx, s)
	if j.spend(t.Attempts, t.Tokens); j.agent.Agent.Host != "" {
		end.answer = cmp.Or(lastReply(t.Conversation).Text, end.answer)
	}
	return end.answer, cmp.Or(err, end.err)
}

func (j *Judging) spend(calls int, tokens model.Usage) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.used.Add(JudgeUse{calls, tokens})
}

func (j *Judging) end(why StopError) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.stop == nil {
		j.stop = why
	}
}

// Stopped returns the StopError after which the judge answers no more, or nil.
func (j *Judging) Stopped() error {
	if j == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.stop
}

// Close adds what the judge took to usage. Its error is that of storing something.
func (j *Judging) Close(usage *Usage) error {
	if j == nil {
		return nil
	}
	usage.Judge.Add(j.used)
	return j.session.Close(usage)
}
