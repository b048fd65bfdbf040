package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// drillPage leads with the verdict, then what to change, then the matrix.
func drillPage(result *harness.Result, space room, style Style) page {
	run := result.Run
	facts := []string{phrase.Plural(len(run.Cases), "drill"), "seed " + strconv.FormatUint(run.Drills.Seed, 10)}
	if run.Drills.Factor < 1 {
		facts = append(facts, fmt.Sprintf("timeouts and backoff x%g", run.Drills.Factor))
	}
	if run.Drills.Containers {
		facts = append(facts, "in containers")
	}
	p := page{status: result.Verdict.Status, headline: result.Verdict.Reason(), subtitle: strings.Join(facts, ", ") + "; run " + run.ID}
	p.add(findingSection(result, space))
	p.add(upgradeSection(result, space))
	p.add(waiverSection(result))
	p.add(undrilledSection(run.Drills, space))
	p.add(matrixSection(result, style))
	p.add(listedDrillSection(result, space))
	var notes section
	for _, note := range result.Notes {
		notes.items = append(notes.items, item{text: note})
	}
	p.add(notes)
	return p
}

// findingSection shows each thing to change once, however many drills found it.
func findingSection(result *harness.Result, space room) section {
	s := section{title: "Findings", uncut: true}
	var groups [][]gate.Gate
	for _, g := range result.Verdict.Gates {
		if g.Drill == nil || g.Status == gate.Pass || g.Drill.Waived != "" {
			continue
		}
		i := slices.IndexFunc(groups, func(group []gate.Gate) bool {
			return group[0].Status == g.Status && group[0].Source == g.Source && group[0].Drill.Findings[0].Fix == g.Drill.Findings[0].Fix
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], g)
	}
	// Every failure is listed, since each has its own line to change.
	failures := len(slices.DeleteFunc(slices.Clone(groups), func(group []gate.Gate) bool { return group[0].Status != gate.Fail }))
	groups, s.more = first(groups, max(space.confusions, failures))
	for _, group := range groups {
		g := group[0]
		entry := item{status: g.Status, text: g.Case + ": " + g.Detail, below: remedies(g.Drill)}
		if len(group) > 1 {
			others := make([]string, len(group)-1)
			for i := range others {
				others[i] = group[i+1].Case
			}
			entry.below = append(entry.below, "also: "+phrase.List(others, max(space.names-2, 1)))
		}
		s.items = append(s.items, entry)
	}
	return s
}

// remedies says what to change, and how to see the drill again.
func remedies(drill *transcript.Drill) (lines []string) {
	for i, finding := range drill.Findings {
		if i > 0 {
			lines = append(lines, "and: "+finding.Detail)
		}
		if fix := strings.TrimPrefix(finding.At.String()+": "+finding.Fix, ": "); finding.Fix != "" && !slices.Contains(lines, "fix: "+fix) {
			lines = append(lines, "fix: "+fix)
		}
	}
	return append(lines, "replay: "+drill.Replay)
}

func waiverSection(result *harness.Result) section {
	var reasons []string
	waived := map[string][]string{}
	for _, g := range result.Verdict.Gates {
		if g.Drill != nil && g.Drill.Waived != "" {
			if waived[g.Drill.Waived] == nil {
				reasons = append(reasons, g.Drill.Waived)
			}
			waived[g.Drill.Waived] = append(waived[g.Drill.Waived], g.Case)
		}
	}
	s := section{title: "Waived"}
	for _, reason := range reasons {
		s.items = append(s.items, item{text: phrase.List(waived[reason], 1) + ": " + reason})
	}
	return s
}

func undrilledSection(drills *record.Drills, space room) section {
	s := section{title: "Not drilled"}
	var left []record.Undrilled
	left, s.more = first(drills.Undrilled, max(space.gates, 10))
	for _, step := range left {
		name := strings.Trim(step.Workflow+":"+step.Step, ":")
		s.items = append(s.items, item{text: strings.TrimSpace(name+" ("+step.Source.String()+")") + ": " + step.Why})
	}
	return s
}

// matrixSection has a row for each step and a column for each kind, and shows the worst drill of each pair.
func matrixSection(result *harness.Result, style Style) section {
	marks := map[gate.Status]string{gate.Pass: ".", gate.Warn: "w", gate.Inconclusive: "?", gate.Fail: "F"}
	worst, rowOf, used := map[[2]string]string{}, rowsOf(result, style), map[string]bool{}
	for _, g := range result.Verdict.Gates { // worst first
		if g.Drill != nil && g.Drill.Step != "" {
			used[g.Drill.Kind] = true
			cell := [2]string{rowOf[g.Case], g.Drill.Kind}
			worst[cell] = cmp.Or(worst[cell], marks[g.Status])
		}
	}
	var kinds, codes, legend []string
	for _, kind := range faults.Kinds() {
		if used[kind.Name] {
			code := abbreviate(kind.Name, codes)
			kinds, codes, legend = append(kinds, kind.Name), append(codes, code), append(legend, code+" "+kind.Name)
		}
	}
	s := section{title: "Step by fault", header: append([]string{"Step"}, codes...), tight: true}
	drawn := map[string]bool{"": true}
	for _, c := range result.Run.Cases {
		if name := rowOf[c.ID]; !drawn[name] {
			row := []string{name}
			for _, kind := range kinds {
				row = append(row, worst[[2]string{name, kind}])
			}
			drawn[name], s.rows = true, append(s.rows, row)
		}
	}
	if len(s.rows) == 0 {
		return section{}
	}
	if s.items = []item{{text: "Key: . pass, w warning or waived, F fail, ? inconclusive"}}; style.Format == Markdown {
		s.items = append(s.items, item{text: strings.Join(legend, ", ")})
		return s
	}
	for line := range slices.Chunk(legend, 7) {
		s.items = append(s.items, item{text: strings.Join(line, ", ")})
	}
	return s
}

// rowsOf names the row of each generated drill. To fit a screen, the steps of a workflow share one if all passed.
func rowsOf(result *harness.Result, style Style) map[string]string {
	const mostRows = 16
	steps, eventful, rows := map[string][]string{}, map[string]bool{}, 0
	generated := slices.DeleteFunc(slices.Clone(result.Verdict.Gates), func(g gate.Gate) bool { return g.Drill == nil || g.Drill.Step == "" })
	for _, g := range generated {
		if name := g.Drill.Workflow; !slices.Contains(steps[name], g.Drill.Step) {
			steps[name], rows = append(steps[name], g.Drill.Step), rows+1
		}
		eventful[g.Drill.Workflow] = eventful[g.Drill.Workflow] || g.Status != gate.Pass
	}
	rowOf := map[string]string{}
	for _, g := range generated {
		name := g.Drill.Workflow
		if rowOf[g.Case] = name + ":" + g.Drill.Step; rows > mostRows && style.Format != Markdown && !style.Verbose && !eventful[name] {
			rowOf[g.Case] = name + " (" + phrase.Plural(len(steps[name]), "step") + ")"
		}
	}
	return rowOf
}

// abbreviate gives a kind two letters that are not taken: its initials, or else its first and a later one.
func abbreviate(kind string, taken []string) string {
	_, second, _ := strings.Cut(kind, "_")
	for _, letter := range second + kind[1:] {
		if code := kind[:1] + string(letter); !slices.Contains(taken, code) {
			return code
		}
	}
	return kind
}

// listedDrillSection shows those that have no place in the matrix, and a few that were singled out.
func listedDrillSection(result *harness.Result, space room) section {
	s := section{header: []string{"Drill", "Verdict", "Requests", "Effects", "Ending"}}
	few := len(result.Run.Cases) <= 2
	for _, g := range result.Verdict.Gates {
		if g.Drill != nil && (g.Drill.Step == "" || few) {
			ending, _, _ := strings.Cut(g.Drill.Ending, " (")
			s.rows = append(s.rows, []string{g.Case, label(g.Status), strconv.Itoa(g.Drill.Ledger.Requests), strconv.Itoa(g.Drill.Ledger.Landed), ending})
		}
	}
	s.rows, s.more = first(s.rows, max(space.gates, 10))
	return s
}
