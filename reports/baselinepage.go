package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/overview"
	"github.com/skilldrill/skilldrill/skills"
)

// explanation says who now takes a regression's cases, and which edits touch those involved.
func explanation(result *harness.Result, test *compare.Test, space room) []string {
	var lines, takers []string
	involved := []string{test.Skill}
	for _, taker := range test.Takers {
		takers = append(takers, fmt.Sprintf("%s (%d)", taker.Name, taker.Count))
		involved = append(involved, taker.Name)
	}
	if len(takers) > 0 && (test.Measure != grade.FalseTriggers || test.Skill == "") {
		lines = append(lines, "now taken by "+phrase.List(takers, space.names))
	}
	if test.Blame != nil {
		involved = nil
		for _, cause := range test.Blame.Causes {
			involved = append(involved, cause.Skill)
			lines = append(lines, fmt.Sprintf("blame: undoing the change to %s restores %d of %d cases", cause.Skill, cause.Restored, test.Blame.Cases))
		}
		if test.Blame.Incomplete {
			lines = append(lines, "blame: not every edit could be tried")
		} else if len(involved) == 0 && (result.Run.Base != nil || len(test.EditedBodies) == 0) {
			lines = append(lines, "blame: no single skill edit explains it")
		}
	}
	if len(test.EditedBodies) > 0 && (test.Blame == nil || len(test.Blame.Causes) == 0) {
		lines = append(lines, "the lost cases loaded the edited body of "+phrase.List(test.EditedBodies, space.names))
		if result.Run.Base == nil {
			lines = append(lines, "a baseline holds no bodies; --base REF --blame undoes each edit in turn")
		}
	}
	if test.Skill == "" && test.Blame == nil {
		return lines
	}
	involved, _ = overview.First(slices.DeleteFunc(involved, func(name string) bool { return name == skills.NoSkill }), max(space.names-1, 2))
	for _, edit := range result.Comparison.Edits {
		if slices.Contains(involved, edit.Skill) {
			lines = append(lines, describeEdit(edit))
		}
	}
	return lines
}

func describeEdit(edit compare.Edit) string {
	text := edit.Skill + " " + string(edit.Kind)
	if others := slices.DeleteFunc(slices.Clone(edit.Fields), func(f string) bool { return f == "description" }); len(others) > 0 {
		text += " (" + strings.Join(others, ", ") + ")"
	}
	if edit.DescriptionDiff != "" {
		text += ": " + edit.DescriptionDiff
	}
	return text
}

// lossSection names the skills that lost ground without failing, and whether an edit touched them.
func lossSection(result *harness.Result, space room) section {
	s := section{header: []string{"Skill that slipped", "Before", "Now", "Its cases now go to"}}
	edited := map[string]string{}
	for _, edit := range result.Comparison.Edits {
		edited[edit.Skill] = " (" + string(edit.Kind) + ")"
	}
	for _, m := range result.Comparison.Models {
		for _, test := range m.Tests {
			if test.Skill == "" || test.Measure != grade.Accuracy || test.Finding != compare.Held || test.Tolerance == nil || !test.Worsened() {
				continue
			}
			var takers []string
			for _, taker := range test.Takers {
				takers = append(takers, taker.Name+edited[taker.Name])
			}
			s.rows = append(s.rows, []string{overview.Prefix(result, m.Name) + test.Skill + edited[test.Skill], counts(test.Before), counts(test.After), phrase.List(takers, 2)})
		}
	}
	s.rows, s.more = overview.First(s.rows, space.gates)
	return s
}

func flipSection(result *harness.Result, space room) section {
	s := section{}
	worse, better := 0, 0
	for _, m := range result.Comparison.Models {
		for _, flip := range m.Flips {
			if flip.Worse {
				worse++
			} else {
				better++
			}
		}
		flips, reasons := slices.Clone(m.Flips), map[string]string{}
		if i := slices.IndexFunc(result.Models, func(now summary.Model) bool { return now.Name == m.Name }); i >= 0 {
			urgencies := overview.Urgencies(result, &result.Models[i])
			lost := flips[:len(filtered(flips, func(flip compare.Flip) bool { return flip.Worse }))] // they come first
			slices.SortStableFunc(lost, func(a, b compare.Flip) int { return urgencies[b.ID] - urgencies[a.ID] })
			for _, miss := range result.Models[i].Misses {
				if !miss.Routes() || miss.Kind == grade.WrongArguments { // "was" and "now" say the rest
					reasons[miss.ID] = miss.Detail
				}
			}
		}
		flips, more := overview.First(flips, max(space.flips/len(result.Comparison.Models), 1))
		s.more += more
		for _, flip := range flips {
			direction, below := "won", []string{"> " + cmp.Or(flip.Input, flip.ID)}
			if flip.Worse {
				direction = "lost"
			}
			if flip.Worse && reasons[flip.ID] != "" {
				below = append(below, "< "+reasons[flip.ID])
			}
			s.items = append(s.items, item{
				text:  fmt.Sprintf("%s%s %s: was %s, now %s", overview.Prefix(result, m.Name), flip.Source, direction, flip.Was, flip.Now),
				below: below,
			})
		}
	}
	s.title = fmt.Sprintf("Flipped cases: %d lost, %d won", worse, better)
	return s
}

func changeSection(result *harness.Result, space room) section {
	c := result.Comparison
	s := section{title: "Since the baseline"}
	say := func(format string, args ...any) { s.items = append(s.items, item{text: fmt.Sprintf(format, args...)}) }
	for _, m := range c.Models {
		line := overview.Prefix(result, m.Name) + phrase.Plural(m.Paired, "paired case")
		if m.BaselineName != m.Name {
			line += " against " + m.BaselineName
		}
		facts := []string{line}
		for _, test := range m.Tests {
			if test.Skill+test.Case == "" {
				facts = append(facts, fmt.Sprintf("%s %s", test.Of.Words(), test.Change()))
			}
		}
		s.items = append(s.items, item{text: strings.Join(facts, "; "), below: m.Changes})
	}
	for _, list := range []struct {
		noun, what string
		names      []string
	}{
		{"model", "new, so not paired", c.NewModels},
		{"case", "added", overview.CaseNames(result, c.Added)},
		{"case", "removed", overview.CaseNames(result, c.Removed)},
		{"case", "relabelled", overview.CaseNames(result, c.Relabelled)},
	} {
		if len(list.names) > 0 {
			say("%s %s: %s", phrase.Plural(len(list.names), list.noun), list.what, phrase.List(list.names, space.names))
		}
	}
	edits, more := overview.First(overview.Edits(c), space.edits)
	s.more = more
	for _, edit := range edits {
		s.items = append(s.items, item{text: describeEdit(edit), long: true})
	}
	return s
}

func sensitivityNotes(result *harness.Result) []string {
	var notes []string
	for _, model := range result.Models {
		compared := result.Comparison.Find(model.Name)
		if compared == nil || result.Run.Selection.Shard.Count > 0 {
			continue
		}
		if len(compared.Tests) > 0 && compared.Tests[0].Tolerance != nil && compared.Tests[0].Skill == "" {
			notes = append(notes, fmt.Sprintf("builtin has no noise: the suite fails on a net loss of more than %s.", phrase.Plural(*compared.Tests[0].Tolerance, "case")))
		}
		sensitivity := compared.Sensitivity
		if sensitivity == nil {
			continue
		}
		note := overview.Prefix(result, model.Name) + phrase.Plural(sensitivity.Cases, "paired positive")
		if sensitivity.VisibleDrop == nil {
			note += " cannot reliably show a drop of any size"
		} else {
			note += fmt.Sprintf(" can show a drop of about %.0f points (in %.0f%% of runs)", 100**sensitivity.VisibleDrop, 100*stats.Power)
		}
		if needed := sensitivity.CasesForSmallDrop; needed != nil {
			note += fmt.Sprintf("; %.0f points takes about %d", 100*compare.SmallDrop, *needed)
			if *needed > sensitivity.Cases && sensitivity.BaselineRepeat == 1 {
				note += ", or fewer with a baseline saved at --repeat 3"
			}
		}
		notes = append(notes, note+".")
	}
	return notes
}
