package harness

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade/judge"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Agreement is how a judge's answers compare with a person's labels. Errors are in no rate.
type Agreement struct {
	Judge     string     `json:"judge"`
	Labels    int        `json:"labels"`
	Agreement stats.Rate `json:"agreement"`
	FalseYes  stats.Rate `json:"false_yes"` // among the statements that do not hold
	FalseNo   stats.Rate `json:"false_no"`  // among those that do
	Errors    int        `json:"errors"`
	// Unfit says how it failed the questions with known answers, if it did.
	Unfit string `json:"unfit,omitempty"`
	// Differences are the labels on which it disagreed, or gave no usable answer.
	Differences []Difference `json:"differences"`
}

// Difference is a label that the judge did not confirm.
type Difference struct {
	Source    problem.Position `json:"source"`
	Statement string           `json:"statement"`
	Said      string           `json:"said"` // yes, no or error
	Why       string           `json:"why"`
}

// Labelled is a judge, with the transcripts that some labels are about.
type Labelled struct {
	judge   *target.Target
	options target.Options
	items   []labelledItem
}

type labelledItem struct {
	golden.JudgeLabel
	asked      *golden.Assignment
	transcript *transcript.Transcript
}

// OpenLabelled reads a file of labels. It opens the named run only if a label is about one of its trials.
func OpenLabelled(ctx context.Context, p *project.Project, path, runName string, offline bool) (*Labelled, error) {
	labels, err := golden.ReadJudgeLabels(path)
	if err != nil {
		return nil, err
	}
	l := &Labelled{options: optionsOf(p, offline)}
	if l.judge, err = p.Targets().Judge(nil); l.judge == nil {
		return nil, cmp.Or(err, errors.New("--labels needs a judge; name one with --judge MODEL"))
	}
	_, problems := checkAsked(p, "judge", l.judge, Request{Offline: offline})
	run, contents := &record.Run{}, &project.Contents{}
	if slices.ContainsFunc(labels, func(label golden.JudgeLabel) bool { return label.Case != "" }) {
		if run, err = p.Store().Open(runName); err != nil {
			return nil, err
		}
		if contents, err = loadForJudge(ctx, p); err != nil { // a record does not hold a case's earlier turns
			return nil, err
		}
	}
	for _, label := range labels {
		item, err := itemOf(label, run, contents.Cases)
		problems.Add(label.At, err)
		l.items = append(l.items, item)
	}
	return l, problems.Err()
}

func itemOf(label golden.JudgeLabel, run *record.Run, present []golden.Case) (labelledItem, error) {
	item := labelledItem{JudgeLabel: label, asked: &golden.Assignment{}}
	if label.Case == "" {
		item.transcript = &transcript.Transcript{
			Conversation: transcript.Conversation{{Role: model.User, Text: label.Input}, {Role: model.Assistant, Text: label.Answer}},
			Work:         &transcript.Work{Answer: label.Answer},
		}
		return item, nil
	}
	for i := range run.Trials {
		trial := &run.Trials[i]
		slot := record.Slot{Model: cmp.Or(label.Model, trial.Model), Case: label.Case, Repeat: label.Repeat}
		if trial.Slot() != slot || trial.Work == nil {
			continue
		} else if item.transcript != nil {
			return item, problem.New(label.At, "several models ran %s; say which under model", label.Case)
		}
		item.transcript = &trial.Transcript
	}
	if item.transcript == nil {
		return item, problem.New(label.At, "run %s has no transcript of the case %q, repeat %d", run.ID, label.Case, label.Repeat)
	}
	if i := slices.IndexFunc(present, func(c golden.Case) bool { return c.ID == label.Case && c.Kind() == golden.AgentCase }); i >= 0 {
		item.asked = present[i].Task.Assignment
	}
	return item, nil
}

// Measure asks the judge about every label, even if it fails the questions with known answers.
func (l *Labelled) Measure(ctx context.Context) (_ *Agreement, err error) {
	judging, err := l.judge.OpenJudge(l.options, &target.Variant{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, judging.Close(&target.Usage{})) }()
	a := &Agreement{Judge: l.judge.Name, Labels: len(l.items), Differences: []Difference{}}
	if unfit := judge.Check(ctx, judging.For(0)); unfit != nil {
		a.Unfit = unfit.Error()
	}
	answers := make([]Difference, len(l.items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(judging.Workers())
	for i, item := range l.items {
		group.Go(func() error {
			answers[i] = item.answer(ctx, judging)
			return cmp.Or(judging.Stopped(), ctx.Err())
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	a.count(l.items, answers)
	return a, nil
}

func (item labelledItem) answer(ctx context.Context, judging *target.Judging) Difference {
	answer := Difference{Source: item.At, Statement: item.Statement, Said: "no"}
	c := &golden.Case{ID: cmp.Or(item.Case, "(label)"), Task: &golden.Task{Assignment: item.asked}}
	findings, err := judge.With(judging.For(item.Repeat))(ctx, c, item.transcript, []string{item.Statement})
	if err != nil {
		answer.Said, answer.Why = "error", cmp.Or(errors.Unwrap(err), err).Error() // without the statement
		return answer
	}
	if answer.Why = findings[0].Why; findings[0].Passed {
		answer.Said = "yes"
	}
	return answer
}

func (a *Agreement) count(items []labelledItem, answers []Difference) {
	judged, wrong := map[bool]int{}, map[bool]int{} // by label
	for i, answer := range answers {
		holds := *items[i].Holds
		if answer.Said == "error" {
			a.Errors, a.Differences = a.Errors+1, append(a.Differences, answer)
			continue
		}
		judged[holds]++
		if (answer.Said == "yes") != holds {
			wrong[holds]++
			a.Differences = append(a.Differences, answer)
		}
	}
	rate := func(hits, total int) stats.Rate { return stats.NewRate(hits, total, total) }
	all := judged[true] + judged[false]
	a.Agreement = rate(all-wrong[true]-wrong[false], all)
	a.FalseYes, a.FalseNo = rate(wrong[false], judged[false]), rate(wrong[true], judged[true])
}
