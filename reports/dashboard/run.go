package dashboard

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/worddiff"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// How much a page lists. Whatever is left out is counted.
const (
	firstLines = 7
	firstCases = 4
	matrixSide = 10
	mostRows   = 500
)

// Run is the view of one run. Its words are those of the other reports.
type Run struct {
	*harness.Result
	Subtitle string
	Reasons  []Item              // the gates that did not pass, worst first
	Asides   []Aside             // waivers, and what was not drilled
	Facts    map[string][]string // by model
	Caveats  []string
	Trend    history.Trend
	Cases    []overview.Case
}

func (Run) template() string { return "run" }

// Item is a line, with what explains it.
type Item struct {
	Status gate.Status
	Text   string
	Below  []string
	Edits  []Edit
}

// Aside is a list under a title.
type Aside struct {
	Title string
	Items []Item
}

// Edit is a change to a skill, with the whole of its description.
type Edit struct {
	compare.Edit
	Pieces []worddiff.Piece
}

// Brief leaves out the middle of each long stretch that did not change.
func (e Edit) Brief() Edit {
	const context = 5
	e.Pieces = slices.Clone(e.Pieces)
	for i, piece := range e.Pieces {
		if words := strings.SplitAfter(piece.Kept, " "); len(words) > 3*context {
			e.Pieces[i].Kept = strings.Join(words[:context], "") + "… " +
				strings.Join(words[len(words)-context-1:], "")
		}
	}
	return e
}

// Why is the worst gates. A pass is also explained by those that held.
func (r Run) Why() Few[Item] {
	var held []Item
	if passed := overview.DrillsPassed(r.Result); passed.Total > 0 && r.Verdict.Status == gate.Pass {
		held = append(held, Item{Status: gate.Pass, Text: "none of " + phrase.Plural(passed.Total, "drill") + " failed"})
	}
	for _, g := range r.Verdict.Gates {
		if r.Verdict.Status == gate.Pass && g.Status == gate.Pass && g.Drill == nil && g.Skill == "" && len(held) < firstCases {
			held = append(held, Item{Status: g.Status, Text: overview.Prefix(r.Result, g.Model) + g.Title() + ": " + g.Detail})
		}
	}
	count := 0
	for lines := len(held); count < len(r.Reasons) && lines < firstLines; count++ {
		lines += 1 + len(r.Reasons[count].Below) + 2*len(r.Reasons[count].Edits)
	}
	why := few(r.Reasons, count)
	why.First = append(held, why.First...)
	return why
}

// OtherReasons are those that Why left out.
func (r Run) OtherReasons() Few[Item] {
	return few(r.Reasons[len(r.Reasons)-r.Why().More:], mostRows)
}

// Gates is every gate, up to a limit.
func (r Run) Gates() Few[gate.Gate] { return few(r.Verdict.Gates, mostRows) }

// Failing is the first cases that failed or could not be decided. Where no gate failed, the undecided ones
// are behind an inconclusive verdict, so they lead.
func (r Run) Failing() Few[overview.Case] {
	end := slices.IndexFunc(r.Cases, func(c overview.Case) bool { return c.Status != gate.Fail && c.Status != gate.Inconclusive })
	if end < 0 {
		end = len(r.Cases)
	}
	failing := r.Cases[:end]
	undecided := slices.IndexFunc(failing, func(c overview.Case) bool { return c.Status == gate.Inconclusive })
	if r.Verdict.Status == gate.Inconclusive && undecided > 0 {
		failing = slices.Concat(failing[undecided:], failing[:undecided])
	}
	return few(failing, firstCases)
}

// CaseNames names cases by their ids or requests.
func (r Run) CaseNames(ids []string) []string { return overview.CaseNames(r.Result, ids) }

// Routed reports whether any case asks a router.
func (r Run) Routed() bool {
	return r.Run.Drills == nil && slices.ContainsFunc(r.Run.Cases, func(c golden.Case) bool { return c.Routes() })
}

// Edits lists the changes to skills since the baseline.
func (r Run) Edits() (edits []Edit) {
	if r.Comparison == nil {
		return nil
	}
	before, after := map[string]string{}, map[string]string{}
	for _, listing := range r.Run.Baseline.Skills {
		before[listing.Name] = listing.Description
	}
	for _, skill := range r.Run.Skills {
		after[skill.Name] = skill.Description
	}
	for _, edit := range overview.Edits(r.Comparison) {
		drawn := Edit{Edit: edit}
		switch {
		case edit.Kind == compare.Added:
			drawn.Pieces = []worddiff.Piece{{New: after[edit.Skill]}}
		case edit.Kind == compare.Removed:
			drawn.Pieces = []worddiff.Piece{{Gone: before[edit.Skill]}}
		case edit.DescriptionDiff != "":
			drawn.Pieces = worddiff.Pieces(before[edit.Skill], after[edit.Skill])
		}
		edits = append(edits, drawn)
	}
	return edits
}

// Move is a test against the baseline, with its place in the model's list, by which the cases know it.
type Move struct {
	*compare.Test
	Place int
}

// Moved is the tests of the whole suite, and those of the skills on which a case changed.
func (Run) Moved(m compare.Model) Few[Move] {
	var moved []Move
	for i, test := range m.Tests {
		if test.Skill == "" || test.Worse+test.Better > 0 {
			moved = append(moved, Move{&m.Tests[i], i})
		}
	}
	slices.SortStableFunc(moved, func(a, b Move) int {
		if a.Skill == "" || b.Skill == "" {
			return min(len(a.Skill), 1) - min(len(b.Skill), 1)
		}
		return (b.Worse - b.Better) - (a.Worse - a.Better)
	})
	return few(moved, mostRows)
}

// Lost counts the cases that passed in the baseline and fail now.
func (Run) Lost(m compare.Model) (lost int) {
	for _, flip := range m.Flips {
		if flip.Worse {
			lost++
		}
	}
	return lost
}

// ModelView is what is drawn once for each model.
type ModelView struct {
	*summary.Model
	Matrix   overview.ConfusionMatrix
	Pairs    Few[summary.Confusion]
	Measured []summary.Skill
	Executes bool // some skill has cases of its own
	// Arguments is set when those of some skill were judged.
	Arguments bool
	// Untested skills have no cases, and Guessed ones only weak labels.
	Untested, Guessed []string
	// Counted trials are behind the confusions, and Uncounted words the rest.
	Counted   int
	Uncounted []string
}

// ByModel arranges each model's skills and confusions.
func (r Run) ByModel() (views []ModelView) {
	if r.Run.Drills != nil { // no model takes part in them
		return nil
	}
	for i := range r.Models {
		m := &r.Models[i]
		view := ModelView{Model: m, Matrix: overview.ConfusionsOf(m, matrixSide), Pairs: few(m.Confusions, mostRows)}
		view.Measured, view.Arguments = overview.WeakestFirst(m, true), overview.JudgesArguments(m.Skills)
		view.Untested, view.Guessed = overview.Uncovered(m)
		view.Counted, view.Uncounted = overview.ConfusionCaveats(m)
		view.Executes = slices.ContainsFunc(m.Skills, func(s summary.Skill) bool { return s.Success != nil })
		views = append(views, view)
	}
	return views
}

// Few is overview.First as one value, for templates.
type Few[T any] struct {
	First []T
	More  int
}

// All counts those that are listed and those that are not.
func (f Few[T]) All() int { return len(f.First) + f.More }

func few[T any](list []T, most int) (f Few[T]) {
	f.First, f.More = overview.First(list, most)
	return f
}
