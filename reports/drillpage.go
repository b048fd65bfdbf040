package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/overview"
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
	p.add(listOf(result.Notes...))
	return p
}

// findingSection shows each thing to change once, however many drills found it.
func findingSection(result *harness.Result, space room) section {
	s := section{title: "Findings", uncut: true}
	found := filtered(result.Verdict.Gates, func(g gate.Gate) bool {
		return g.Drill != nil && g.Status != gate.Pass && g.Drill.Waived == ""
	})
	groups := overview.Groups(found, func(g gate.Gate) [3]any { return [3]any{g.Status, g.Source, fixOf(g.Drill)} })
	// Every failure is listed, since each has its own line to change.
	failures := len(filtered(groups, func(group []gate.Gate) bool { return group[0].Status == gate.Fail }))
	groups, s.more = overview.First(groups, max(space.confusions, failures))
	for _, group := range groups {
		g := group[0]
		entry := item{status: g.Status, text: g.Case + ": " + g.Detail, below: remedies(g.Drill)}
		if len(group) > 1 {
			entry.below = append(entry.below, "also: "+phrase.List(mapped(group[1:], caseOf), max(space.names-2, 1)))
		}
		s.items = append(s.items, entry)
	}
	return s
}

func caseOf(g gate.Gate) string { return g.Case }

func fixOf(drill *transcript.Drill) string {
	if len(drill.Findings) == 0 {
		return ""
	}
	return drill.Findings[0].Fix
}

// remedies says what to change, and how to see the drill again.
func remedies(drill *transcript.Drill) (lines []string) {
	for i, finding := range drill.Findings {
		if i > 0 {
			lines = append(lines, "and: "+finding.Detail)
		}
		lines = append(lines, finding.Repeat.Lines()...)
		if fix := strings.TrimPrefix(finding.At.String()+": "+finding.Fix, ": "); finding.Fix != "" && !slices.Contains(lines, "fix: "+fix) {
			lines = append(lines, "fix: "+fix)
		}
	}
	return append(lines, "replay: "+drill.Replay)
}

func waiverSection(result *harness.Result) section {
	s := section{title: "Waived"}
	waived := filtered(result.Verdict.Gates, func(g gate.Gate) bool { return g.Drill != nil && g.Drill.Waived != "" })
	for _, group := range overview.Groups(waived, func(g gate.Gate) string { return g.Drill.Waived }) {
		s.say(phrase.List(mapped(group, caseOf), 1) + ": " + group[0].Drill.Waived)
	}
	return s
}

func undrilledSection(drills *record.Drills, space room) section {
	s := section{title: "Not drilled"}
	var left []record.Undrilled
	left, s.more = overview.First(drills.Undrilled, max(space.gates, 10))
	for _, step := range left {
		name := strings.Trim(step.Workflow+":"+step.Step, ":")
		s.say(strings.TrimSpace(name+" ("+step.Source.String()+")") + ": " + step.Why)
	}
	return s
}

// matrixSection has a row for each step and a column for each kind, and shows the worst drill of each pair.
func matrixSection(result *harness.Result, style Style) section {
	const mostRows = 16
	matrix := overview.DrillsOf(result)
	if len(matrix.Kinds) == 0 {
		return section{}
	} else if len(matrix.Rows) > mostRows && style.Format != Markdown && !style.Verbose {
		matrix.FoldPassed()
	}
	var codes, legend []string
	for _, kind := range matrix.Kinds {
		code := abbreviate(kind, codes)
		codes, legend = append(codes, code), append(legend, code+" "+kind)
	}
	s := section{title: "Step by fault", header: append([]string{"Step"}, codes...), tight: true}
	for _, row := range matrix.Rows {
		s.rows = append(s.rows, append([]string{row.Name}, mapped(row.Worst, markOf)...))
	}
	s.say("Key: . pass, w warning or waived, F fail, ? inconclusive")
	perLine := 7
	if style.Format == Markdown { // which wraps by itself
		perLine = len(legend)
	}
	for line := range slices.Chunk(legend, perLine) {
		s.say(strings.Join(line, ", "))
	}
	return s
}

func markOf(drill *gate.Gate) string {
	if drill == nil {
		return ""
	}
	return map[gate.Status]string{gate.Pass: ".", gate.Warn: "w", gate.Inconclusive: "?", gate.Fail: "F"}[drill.Status]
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
	s := section{header: []string{"Drill", "Verdict", "Requests", "Effects", "Doubled", "Ending"}}
	few := len(result.Run.Cases) <= 2
	for _, g := range result.Verdict.Gates {
		if g.Drill != nil && (g.Drill.Step == "" || few) {
			ending, _, _ := strings.Cut(g.Drill.Ending, " (")
			counts := mapped([]int{g.Drill.Ledger.Requests, g.Drill.Ledger.Landed, g.Drill.Ledger.Doubled}, strconv.Itoa)
			s.rows = append(s.rows, slices.Concat([]string{g.Case, label(g.Status)}, counts, []string{ending}))
		}
	}
	s.rows, s.more = overview.First(s.rows, max(space.gates, 10))
	return s
}
