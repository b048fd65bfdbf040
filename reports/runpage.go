package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// pageOf leads with the verdict, then why, then what to look at.
func pageOf(result *harness.Result, space room) page {
	run := result.Run
	p := page{status: result.Verdict.Status, headline: result.Verdict.Reason(), subtitle: fmt.Sprintf("%s, %s, %s; run %s",
		phrase.Plural(len(run.Skills), "skill"), phrase.Plural(len(run.Cases), "case"), phrase.Plural(run.Repeat, "repeat"), run.ID)}
	p.add(gateSection(result, space))
	if len(run.Cases) > 0 {
		p.add(modelSection(result, space))
		p.add(tierSection(result, space))
	}
	// Against a baseline the flips matter more than the old misses, and one screen holds only one of them.
	allMisses := result.Comparison == nil || space.skills > 0 || len(result.Comparison.Models) < len(result.Models)
	if !allMisses && failedWithoutRegression(result.Verdict.Gates) {
		p.add(missSection(result, room{cases: 2}))
	}
	if result.Comparison != nil {
		p.add(lossSection(result, space))
		p.add(flipSection(result, space))
		p.add(changeSection(result, space))
	}
	if allMisses {
		p.add(missSection(result, space))
		p.add(confusionSection(result, space))
	}
	p.add(upgradeSection(result, space))
	for i := range result.Models {
		p.add(skillSection(&result.Models[i], space))
	}
	p.add(listOf(slices.Concat(sensitivityNotes(result), result.Notes)...))
	return p
}

// failedWithoutRegression reports whether a skill failed its threshold, as a new one may, with no flips to show why.
func failedWithoutRegression(gates []gate.Gate) bool {
	failed := filtered(gates, func(g gate.Gate) bool { return g.Status == gate.Fail })
	return slices.ContainsFunc(failed, func(g gate.Gate) bool { return g.Skill != "" }) &&
		!slices.ContainsFunc(failed, func(g gate.Gate) bool { return g.Test != nil })
}

func gateSection(result *harness.Result, space room) section {
	gates := slices.DeleteFunc(slices.Clone(result.Verdict.Gates), func(g gate.Gate) bool { return g.Status == gate.Pass })
	unpassed := len(gates)
	if space.skills == 0 {
		// On one screen, a skill that was just as weak in the baseline is not news.
		gates = slices.DeleteFunc(gates, func(g gate.Gate) bool {
			return g.Status == gate.Warn && g.Skill != "" && g.Test == nil && result.Comparison.Find(g.Model) != nil
		})
	}
	s := section{title: "Gates"}
	if len(gates) == 0 && unpassed > 0 { // the headline counts them
		s.say(phrase.Plural(unpassed, "warning") + " on single skills; --verbose lists all")
	}
	gates, s.more = overview.First(gates, space.gates)
	for _, g := range gates {
		entry := item{status: g.Status, text: overview.Prefix(result, g.Model) + g.Title() + ": " + g.Detail}
		entry.below = linesBelow(result, g, space)
		if g.Case != "" {
			entry.text += " (" + g.Source.String() + ")"
		}
		s.items = append(s.items, entry)
	}
	return s
}

// linesBelow explains a regression, or says what to do about a drill.
func linesBelow(result *harness.Result, g gate.Gate, space room) []string {
	switch {
	case g.Test != nil:
		return explanation(result, g.Test, space)
	case g.Drill != nil:
		return remedies(g.Drill)
	default:
		return nil
	}
}

func modelSection(result *harness.Result, space room) section {
	s := section{}
	// Every row has the same columns, even that of a model which decided no case.
	withPassRate := slices.ContainsFunc(result.Models, func(m summary.Model) bool {
		return m.SkillSuccess == nil && m.WorkflowSuccess == nil && m.AgentSuccess == nil &&
			(m.WeakLabels == nil || m.PassRate.Total > 0)
	})
	for i := range result.Models {
		m := &result.Models[i]
		header, row := []string{"Model"}, []string{m.Name}
		for _, column := range m.Columns() {
			header = append(header, strings.Replace(column.Title, "Accuracy", "Accuracy, 95% interval", 1))
			row = append(row, cellOf(column))
		}
		if withPassRate {
			header, row = append(header, "Cases passed"), append(row, withInterval(m.PassRate))
		}
		s.header, s.rows = header, append(s.rows, row)
		entry := item{text: overview.Prefix(result, m.Name) + strings.Join(modelFacts(m), "; ")}
		for _, failure := range m.TopErrors {
			entry.below = append(entry.below, phrase.Plural(failure.Count, "error")+": "+failure.Name)
		}
		if places := placesOfErrors(m); len(places) > 0 && m.Errors < m.Trials { // then the cause may lie in those cases
			entry.below = append(entry.below, "no answer in "+phrase.List(places, space.names))
		}
		s.items = append(s.items, entry)
	}
	return s
}

func placesOfErrors(m *summary.Model) []string {
	errored := filtered(m.Misses, func(r summary.Result) bool { return r.Errors > 0 && r.Routes() })
	slices.SortStableFunc(errored, func(a, b summary.Result) int { return b.Errors - a.Errors })
	return mapped(errored, func(r summary.Result) string { return r.Source.String() })
}

func cellOf(column summary.Column) string {
	switch {
	case column.Rate != nil:
		return withInterval(*column.Rate)
	case column.Mean != nil:
		return phrase.Number(*column.Mean)
	default:
		return "no data"
	}
}

func modelFacts(m *summary.Model) []string {
	facts := []string{fmt.Sprintf("%d planned, %d scored, %s", m.Planned, m.Trials-m.Errors, phrase.Plural(m.Errors, "error"))}
	add := func(when bool, format string, args ...any) {
		if when {
			facts = append(facts, fmt.Sprintf(format, args...))
		}
	}
	add(m.Malformed > 0, "%d malformed", m.Malformed)
	add(len(m.Flaky) > 0, "%s", phrase.Plural(len(m.Flaky), "flaky case"))
	nothing, named := m.FalseTriggersBy["no_skill"], m.FalseTriggersBy["not"]
	add(nothing.Total > 0 && named.Total > 0, "false triggers: %d/%d on no_skill, %d/%d on not", nothing.Hits, nothing.Total, named.Hits, named.Total)
	if m.RecallAt["1"] != nil {
		add(true, "ranked first %s, in the top 5 %s", phrase.Percent(*m.RecallAt["1"]), phrase.Percent(*m.RecallAt["5"]))
	}
	if m.Definition.Free {
		return facts
	}
	var means []string
	for _, name := range []string{grade.Tokens, grade.Turns, grade.Seconds, grade.Cost} {
		if mean := m.Of(name).Mean; mean != nil {
			means = append(means, name+" "+phrase.Number(*mean))
		}
	}
	add(len(means) > 0, "for each agent trial: %s", strings.Join(means, ", "))
	add(m.ExtraTrials > 0, "%s", phrase.Plural(m.ExtraTrials, "extra trial"))
	add(true, "%s", phrase.Plural(m.Calls, "call"))
	add(m.Tokens.Input > 0, "%s", m.Tokens)
	if m.Cost != nil {
		add(true, "cost %.4f", *m.Cost)
	}
	if m.LatencyMS != nil {
		add(true, "median %.0f ms", m.LatencyMS.Median)
	}
	add(len(m.Served) == 1 && m.Served[0] != cmp.Or(m.Definition.ModelID(), m.Served[0]), "served as %s", strings.Join(m.Served, ""))
	for _, name := range slices.Sorted(maps.Keys(m.SkillModels)) {
		used, cost := m.SkillModels[name], ""
		if used.Cost != nil {
			cost = fmt.Sprintf(", cost %.4f", *used.Cost)
		}
		add(true, "skills asked %s (%s, %s%s)", name, phrase.Plural(used.Calls, "call"), used.Tokens, cost)
	}
	return facts
}

func describeMiss(miss *summary.Result) string {
	text := fmt.Sprintf("%s: expected %s", miss.Kind, overview.Expectation(miss.Case))
	if miss.Kind == grade.WrongSkill || miss.Kind == grade.FalseTrigger {
		text += ", got " + miss.Got
	}
	if miss.Errors > 0 && miss.Trials > 1 {
		text += fmt.Sprintf(" (%d of %d correct, %d with no answer)", miss.Correct, miss.Trials, miss.Errors)
	} else if miss.Trials > 1 {
		text += fmt.Sprintf(" (%d of %d correct)", miss.Correct, miss.Trials)
	}
	if miss.LostAt != "" {
		text += "; " + miss.Tiered()
	}
	return text
}

// exchangeOf quotes a case's request, and what came back.
func exchangeOf(miss *summary.Result) []string {
	if miss.Detail == "" {
		return []string{"> " + miss.Input}
	}
	return []string{"> " + miss.Input, "< " + miss.Detail}
}

func missSection(result *harness.Result, space room) section {
	s := section{title: "Worst cases"}
	for i := range result.Models {
		m := &result.Models[i]
		misses := slices.DeleteFunc(slices.Clone(m.Misses), func(r summary.Result) bool { return r.Kind == grade.Errored || !r.Routes() }) // those have their own lines
		urgencies := overview.Urgencies(result, m)
		slices.SortStableFunc(misses, func(a, b summary.Result) int { return urgencies[b.ID] - urgencies[a.ID] })
		misses, more := overview.First(misses, max(space.cases/len(result.Models), 1))
		s.more += more
		for _, miss := range misses {
			text := overview.Prefix(result, m.Name) + miss.Source.String() + " " + describeMiss(&miss)
			s.items = append(s.items, item{text: text, below: exchangeOf(&miss)})
		}
	}
	return s
}

func confusionSection(result *harness.Result, space room) section {
	s := section{header: []string{"Requests for", "Went to", "Trials"}}
	for _, m := range result.Models {
		confusions, _ := overview.First(m.Confusions, max(space.confusions/len(result.Models), 1))
		for _, c := range confusions {
			s.rows = append(s.rows, []string{overview.Prefix(result, m.Name) + c.Expected, c.Got, strconv.Itoa(c.Trials)})
		}
	}
	// A model with no row in the table would look as if it had confused nothing.
	for i := 0; len(s.rows) > 0 && i < len(result.Models); i++ {
		m := &result.Models[i]
		if _, caveats := overview.ConfusionCaveats(m); len(caveats) > 0 && len(m.Confusions) == 0 {
			s.say(overview.Prefix(result, m.Name) + "not counted: " + strings.Join(caveats, ", "))
		}
	}
	return s
}

func skillSection(m *summary.Model, space room) section {
	s := section{title: "Skills on " + m.Name + ", weakest first", header: []string{"Skill", "Recall", "Precision", "False triggers"}}
	tested := filtered(overview.WeakestFirst(m, false), func(skill summary.Skill) bool {
		return skill.Recall.Total+skill.Precision.Total+skill.Groups[grade.FalseTriggers].Cases > 0
	})
	tested, s.more = overview.First(tested, space.skills)
	arguments := overview.JudgesArguments(tested)
	if arguments {
		s.header = append(s.header, "Arguments")
	}
	for _, skill := range tested {
		rates := []stats.Rate{skill.Recall, skill.Precision, skill.FalseTriggerRate}
		if arguments {
			rates = append(rates, *cmp.Or(skill.ArgumentRate, &stats.Rate{}))
		}
		name := strings.TrimSpace(skill.Name + " " + skill.Version)
		s.rows = append(s.rows, append([]string{name}, mapped(rates, withInterval)...))
	}
	return s
}
