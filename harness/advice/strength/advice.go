package strength

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// enoughRequests is how many a skill is advised to have.
const enoughRequests = 10

// Report says what the gate caught, once the plan has been carried out.
func (plan *Plan) Report() *Report {
	report := plan.report
	stopped := plan.Run.Unfinished()
	if stopped != "" {
		report.Notes = append(report.Notes, "The run stopped early ("+stopped+"); --resume goes on from here.")
	}
	byBaseline := 0
	for _, e := range plan.edits {
		switch {
		case e.Caught == nil:
			report.NotMeasured++
			e.Why = cmp.Or(e.Why, stopped, "the project as it is could not be measured")
		case *e.Caught:
			report.Caught++
		default:
			report.Missed++
		}
		if e.BaselineWouldCatch {
			byBaseline++
		}
	}
	if byBaseline > 0 {
		const format = "A baseline would catch %d of the misses: save one with `skilldrill run --save-baseline FILE`."
		report.Notes = append(report.Notes, fmt.Sprintf(format, byBaseline))
	}
	if report.Against == Thresholds && slices.ContainsFunc(plan.Run.Cases, func(c golden.Case) bool { return c.Weak }) {
		report.Notes = append(report.Notes, "Cases with weak labels catch nothing without a baseline.")
	}
	for _, model := range plan.Run.Models {
		if model.Caveat() != "" {
			report.Notes = append(report.Notes, model.Caveat()+".")
		}
	}
	for i := range report.Skills {
		report.Skills[i].Add = adviceFor(report.Skills[i])
	}
	return &report
}

func adviceFor(s Skill) []Advice {
	all, missed := []Advice{}, s.Missed()
	add := func(need Need, format string, values ...any) {
		all = append(all, Advice{need, fmt.Sprintf(format, values...)})
	}
	ofRouting := func(kind Kind) bool { return kind != Removed && kind != GuttedBody }
	if 2*s.Right < s.Trials && slices.ContainsFunc(missed, ofRouting) {
		const format = "a better description first: only %d of %d trials pass as it is, so a break has little to lose"
		add(Description, format, s.Right, s.Trials)
	}
	requests := phrase.Plural(max(enoughRequests-s.Cases, enoughRequests/2), "request")
	switch {
	case slices.Contains(missed, EmptyDescription):
		add(Requests, "%s with `expect: %s` that do not use the words of its name", requests, s.Name)
	case slices.Contains(missed, Removed):
		add(Requests, "a case that names %s, in a file outside its own folder", s.Name)
	}
	if slices.Contains(missed, LookAlike) || slices.Contains(missed, GreedyNeighbour) {
		const format = "5 requests with `expect: %s` that sound like work for %s, and 5 the other way round"
		add(NearMisses, format, s.Name, s.LookAlike)
	}
	if slices.Contains(missed, GuttedBody) {
		add(BodyCases, "3 agent cases with `skill: %s` that expect what only its body says", s.Name)
	}
	return all
}

// FallsShort reports whether too few breakages were caught, even if all that were not measured would be.
func (r *Report) FallsShort(least golden.Threshold) bool {
	return least.Compare(r.Caught+r.NotMeasured, r.Caught+r.NotMeasured+r.Missed) < 0
}
