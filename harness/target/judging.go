package target

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/golden/grade/judge"
)

// Judging is a judge during one run. Its methods may be called concurrently, and on nil, which is no judge.
type Judging struct {
	asker   *Asker
	checked sync.Once
}

// OpenJudge starts a target as a judge.
func (t *Target) OpenJudge(options Options, project *Variant) (*Judging, error) {
	if t == nil {
		return nil, nil
	}
	asker, err := t.OpenAsker(judge.Instructions, options, project)
	if err != nil {
		return nil, fmt.Errorf("the judge %s: %w", t.Name, err)
	}
	return &Judging{asker: asker}, nil
}

// Check asks the questions with known answers, once. A judge that fails them ends the run, with a StopError.
func (j *Judging) Check(ctx context.Context) error {
	if j == nil {
		return nil
	}
	j.checked.Do(func() {
		if err := judge.Check(ctx, j.For(0)); err != nil && ctx.Err() == nil {
			j.asker.end(StopError(fmt.Sprintf("the judge %s: %v", j.asker.session.Name, err)))
		}
	})
	return cmp.Or(ctx.Err(), j.Stopped())
}

// Workers is how many trials it may grade at once.
func (j *Judging) Workers() int {
	if j == nil {
		return 1
	}
	return j.asker.Workers()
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
	return func(ctx context.Context, caseID, question string, usable func(string) bool) (string, error) {
		return j.asker.Ask(ctx, Question{ID: caseID, Repeat: repeat, Text: question, Usable: usable})
	}
}

// Stopped returns the StopError after which the judge answers no more, or nil.
func (j *Judging) Stopped() error {
	if j == nil {
		return nil
	}
	return j.asker.Stopped()
}

// Close adds what the judge took to usage. Its error is that of storing something.
func (j *Judging) Close(usage *Usage) error {
	if j == nil {
		return nil
	}
	spent, err := j.asker.Close(usage)
	usage.Judge.Add(spent)
	return err
}
