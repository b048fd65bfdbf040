package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const thresholdSteps = 100 // in one unit

// Calibration is what a threshold costs and gains for one model, on a validation set.
type Calibration struct {
	Model     string           `json:"model"`
	Wanted    golden.Threshold `json:"max_false_trigger"`
	Threshold *float64         `json:"threshold"` // the lowest that keeps to Wanted; nil if none does
	Current   float64          `json:"current"`
	Points    []TradeOff       `json:"trade_off"` // by rising threshold
	Notes     []string         `json:"notes"`
}

// TradeOff is what a run of the validation set would report at one threshold.
type TradeOff struct {
	Threshold        float64    `json:"threshold"`
	Accuracy         stats.Rate `json:"accuracy"`
	FalseTriggerRate stats.Rate `json:"false_trigger_rate"`
}

// CheckCalibration refuses a plan from which no threshold can be chosen.
func (plan *Plan) CheckCalibration() error {
	var problems problem.List
	if !slices.ContainsFunc(plan.Run.Models, func(d target.Definition) bool { return d.Ranks }) {
		problems.Addf(problem.Position{}, "only builtin and embeddings models have a threshold; name one with --model")
	}
	if v := validationOf(plan.Run); len(v.negatives) == 0 || !slices.ContainsFunc(v.cases, (*golden.Case).Positive) {
		problems.Addf(problem.Position{}, "a threshold needs cases of both kinds: some that expect a skill, and some with `expect: no_skill` or `not`")
	}
	return problems.Err()
}

// Calibrate chooses a threshold for each model that has one, for the run's limit on false triggers. It stores no run.
func (plan *Plan) Calibrate(ctx context.Context) ([]Calibration, error) {
	var calibrations []Calibration
	for _, model := range plan.Options.Targets {
		if !model.Ranks {
			continue
		}
		calibration, err := plan.calibrate(ctx, model)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", model.Name, err)
		}
		calibrations = append(calibrations, calibration)
	}
	return calibrations, nil
}

func (plan *Plan) calibrate(ctx context.Context, model *target.Target) (c Calibration, err error) {
	v := validationOf(plan.Run)
	requests := make([]route.Request, len(v.cases))
	for i, one := range v.cases {
		requests[i] = one.Request()
	}
	options := plan.Options.Options
	options.Listings = plan.Run.Listings()
	if v.tunable, err = model.NewTunable(ctx, options, requests); err != nil {
		return c, err
	}
	c = Calibration{Model: model.Name, Wanted: *cmp.Or(plan.Run.Gates.MaxFalseTrigger, new(golden.OutOf(1, 10)))}
	c.Current, v.err = v.tunable.Threshold(ctx)
	thresholds := []float64{c.Current, 1.0 / thresholdSteps}
	if c.Threshold = v.lowest(ctx, c.Wanted); c.Threshold != nil {
		thresholds = append(thresholds, *c.Threshold)
	}
	for _, percent := range []int{50, 20, 10, 5, 1} {
		if threshold := v.lowest(ctx, golden.OutOf(percent, 100)); threshold != nil {
			thresholds = append(thresholds, *threshold)
		}
	}
	slices.Sort(thresholds)
	for _, threshold := range slices.Compact(thresholds) {
		c.Points = append(c.Points, v.measure(ctx, v.cases, threshold))
	}
	usage, err := v.tunable.Close()
	c.Notes = slices.Concat(v.cautions(c), notesOnVectors(usage.Vectors, nil), notesOnSeenCases(plan.Run))
	return c, cmp.Or(v.err, err)
}

// validation routes cases at any threshold. After an error it routes no more: a case left out would bias the choice.
type validation struct {
	cases, negatives []*golden.Case
	neutral          []string
	tunable          *target.Tunable
	falseTriggers    map[int]int // by step
	answers          map[*golden.Case][]steadyAnswer
	err              error
}

// steadyAnswer is what fires for a case at each threshold of a span.
type steadyAnswer struct {
	span  lexical.Span
	fired []string
}

func validationOf(run *record.Run) *validation {
	v := &validation{neutral: run.Neutral, falseTriggers: map[int]int{}, answers: map[*golden.Case][]steadyAnswer{}}
	for i := range run.Cases {
		if c := &run.Cases[i]; c.Routes() && !c.Weak {
			if v.cases = append(v.cases, c); c.Negative() {
				v.negatives = append(v.negatives, c)
			}
		}
	}
	return v
}

// lowest searches by halves, since a higher threshold fires on fewer requests.
func (v *validation) lowest(ctx context.Context, wanted golden.Threshold) *float64 {
	const steps = target.MaxThreshold * thresholdSteps
	step := 1 + sort.Search(steps, func(i int) bool {
		if _, known := v.falseTriggers[i+1]; !known {
			v.falseTriggers[i+1] = v.measure(ctx, v.negatives, float64(i+1)/thresholdSteps).FalseTriggerRate.Hits
		}
		return wanted.Compare(v.falseTriggers[i+1], len(v.negatives)) <= 0
	})
	if step > steps {
		return nil
	}
	return new(float64(step) / thresholdSteps)
}

func (v *validation) measure(ctx context.Context, cases []*golden.Case, threshold float64) TradeOff {
	var correct, positives, falseTriggers int
	for _, c := range cases {
		if v.err = cmp.Or(v.err, ctx.Err()); v.err != nil {
			return TradeOff{}
		}
		score := c.Score(golden.Answer{Fired: v.fired(ctx, c, threshold)}, v.neutral)
		if score.FalseTrigger {
			falseTriggers++
		}
		if c.Positive() {
			if positives++; score.Outcome == golden.Correct {
				correct++
			}
		}
	}
	return TradeOff{threshold, stats.NewRate(correct, positives, positives), stats.NewRate(falseTriggers, len(v.negatives), len(v.negatives))}
}

// fired routes a case only if no earlier answer holds at this threshold, so most are routed once or twice in all.
func (v *validation) fired(ctx context.Context, c *golden.Case, threshold float64) []string {
	for _, known := range v.answers[c] {
		if known.span.Holds(threshold) {
			return known.fired
		}
	}
	decision, err := v.tunable.Route(ctx, c.Request(), threshold)
	if err != nil {
		v.err = fmt.Errorf("%s: %w", c.Source, err)
	}
	v.answers[c] = append(v.answers[c], steadyAnswer{decision.Steady, decision.Fired})
	return decision.Fired
}

func (v *validation) cautions(c Calibration) (notes []string) {
	if c.Threshold == nil {
		return []string{"No threshold keeps to that rate: the false triggers that remain do not depend on it, as those of rules do not."}
	}
	if !slices.ContainsFunc(v.negatives, (*golden.Case).ExpectsNothing) {
		notes = append(notes, "No case has `expect: no_skill`, so this says nothing of requests that no skill fits.")
	}
	return append(notes, fmt.Sprintf("The threshold was fitted to %s, so new requests may do worse, as the interval shows. Judge it on other cases than these.", phrase.Plural(len(v.negatives), "negative")))
}
