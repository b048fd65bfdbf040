package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/harness/advice/casefile"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/target"
)

// Result is what one run added, or for a dry run what it would ask.
type Result struct {
	File       string           `json:"file"`
	Added      int              `json:"added"`
	DoneBefore int              `json:"done_before"` // questions
	Questions  []Answer         `json:"questions"`
	Stopped    string           `json:"stopped,omitempty"`
	Notes      []string         `json:"notes"`
	Spent      target.Spent     `json:"spent"`
	Estimate   *target.Estimate `json:"estimate,omitempty"` // of a dry run
}

// Answer is what came of one question.
type Answer struct {
	Kind     Kind      `json:"kind"`
	Skill    string    `json:"skill,omitempty"`
	Not      string    `json:"not,omitempty"`
	Language string    `json:"language,omitempty"`
	Gap      bool      `json:"gap,omitempty"` // it aims at one that strength found
	Wanted   int       `json:"wanted"`
	Kept     []string  `json:"kept"`
	Dropped  []Dropped `json:"dropped"`
	// Done is false if the next run asks again: there was an Error, nothing usable, or no call.
	Done  bool   `json:"done"`
	Error string `json:"error,omitempty"`
}

// Dropped is a text that did not become a case.
type Dropped struct {
	Input string `json:"input"`
	Why   Flaw   `json:"why"`
}

// Failed reports whether the run stopped early, a call failed, or no reply was of any use.
func (r *Result) Failed() bool {
	return r.Stopped != "" || slices.ContainsFunc(r.Questions, func(a Answer) bool { return a.Error != "" }) ||
		len(r.Questions) > 0 && !slices.ContainsFunc(r.Questions, func(a Answer) bool { return a.Done })
}

func (plan *Plan) newResult() *Result {
	r := &Result{File: plan.file.Path, DoneBefore: plan.done, Questions: []Answer{}}
	r.Notes = append([]string{}, plan.notes...)
	for _, b := range plan.batches {
		r.Questions = append(r.Questions, Answer{
			Kind: b.kind, Skill: nameOf(b.skill), Not: nameOf(b.other), Language: b.language, Gap: b.gap != "",
			Wanted: b.count, Kept: []string{}, Dropped: []Dropped{},
		})
	}
	return r
}

// DryRun says what Write would ask, and what that would take.
func (plan *Plan) DryRun(ctx context.Context) *Result {
	const tokensInRequest = 40
	r, requests := plan.newResult(), 0
	var questions []target.Question
	for _, b := range plan.batches {
		questions, requests = append(questions, plan.question(b)), requests+b.count+spare(b.count)
	}
	r.Estimate = new(plan.writer.Estimate(ctx, questions, tokensInRequest*requests/max(len(questions), 1)))
	return r
}

type reply struct {
	texts []string
	err   error
}

// Write asks the questions, and saves the cases as they come, in the order of the plan. So whatever stops it, the
// next run carries on. The result is nil only if nothing was asked.
func (plan *Plan) Write(ctx context.Context, show func(read func() runner.Progress) (stop func())) (*Result, error) {
	if err := checkWritable(plan.file.Path); err != nil && len(plan.batches) > 0 {
		return nil, err
	}
	var done, failed atomic.Int64
	defer show(func() runner.Progress {
		return runner.Progress{Done: int(done.Load()), Errors: int(failed.Load()), Total: len(plan.batches)}
	})()
	asking, stop := context.WithCancel(ctx)
	defer stop()
	replies := make([]chan reply, len(plan.batches))
	for i := range replies {
		replies[i] = make(chan reply, 1)
	}
	go func() {
		var group errgroup.Group
		group.SetLimit(plan.writer.Workers())
		for i, b := range plan.batches {
			group.Go(func() error {
				got := plan.ask(asking, b)
				if done.Add(1); got.err != nil {
					failed.Add(1)
				}
				replies[i] <- got
				return nil
			})
		}
	}()

	r := plan.newResult()
	var unsaved error
	for i, b := range plan.batches {
		got := <-replies[i]
		if _, capped := errors.AsType[target.StopError](got.err); got.err == nil {
			r.Added += plan.take(b, got.texts, &r.Questions[i])
		} else if !capped && asking.Err() == nil {
			r.Questions[i].Error = got.err.Error()
		}
		if i+1 == len(replies) || len(replies[i+1]) == 0 { // one save serves all the replies that are waiting
			if unsaved = plan.file.Save(); unsaved != nil {
				stop() // or more replies would be paid for, and lost
			}
		}
	}
	r.Added -= len(plan.file.Pending())
	if why := cmp.Or(unsaved, plan.writer.Stopped(), context.Cause(ctx)); why != nil {
		r.Stopped = why.Error()
	}
	var unrecorded error
	r.Spent, unrecorded = plan.writer.Close(&target.Usage{})
	return r, errors.Join(unsaved, unrecorded)
}

func checkWritable(path string) error {
	probe, err := os.CreateTemp(filepath.Dir(path), ".probe-*")
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", path, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func (plan *Plan) ask(ctx context.Context, b batch) reply {
	if err := cmp.Or(ctx.Err(), plan.writer.Stopped()); err != nil {
		return reply{err: err}
	}
	text, err := plan.writer.Ask(ctx, plan.question(b))
	texts := target.ReadTexts(text)
	// A reply that was cut off is paid for, and only its last text can be incomplete.
	failure, failed := errors.AsType[*model.Failure](err)
	if failed && failure.Kind == model.Refused && len(texts) > 1 {
		return reply{texts: texts[:len(texts)-1]}
	}
	return reply{texts, err}
}

// take adds the sound texts to the file, and returns how many there were.
func (plan *Plan) take(b batch, texts []string, answer *Answer) int {
	for i, why := range plan.flaws(b, texts) {
		input := texts[i]
		if why == "" && len(answer.Kept) == b.count {
			why = Surplus
		} else if why == "" {
			c := b.caseFor(input)
			c.Note, answer.Done = plan.doubt(b, input), true
			why = map[casefile.Outcome]Flaw{
				casefile.Duplicate: Duplicate, casefile.Removed: Deleted, casefile.Empty: NotARequest,
			}[plan.file.Add(c)]
		}
		if why == "" {
			answer.Kept = append(answer.Kept, input)
		} else {
			answer.Dropped = append(answer.Dropped, Dropped{input, why})
		}
	}
	if answer.Done {
		plan.file.Remember(b.key(), b.plainKey())
	}
	return len(answer.Kept)
}

// doubt tells the reviewer where the words point against the label. Such a case is kept: it is either wrong, or
// one of the most useful.
func (plan *Plan) doubt(b batch, input string) string {
	matches, fits := plan.index.Rank(input, 1)
	if !fits || matches[0].Skill == nameOf(b.skill) {
		return ""
	} else if b.skill == nil && b.other != nil && matches[0].Skill != b.other.Name {
		return ""
	}
	return "check the label: its words point to " + matches[0].Skill
}
