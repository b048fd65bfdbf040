package release

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// liveFlag is the flag with which a run lets a skill do real work, or "" if it does so anyway.
func (f *proof) liveFlag(skill *workflow.Skill) string {
	switch {
	case skill.Executor != nil && skill.Executor.Remote() && f.contents.Stubs.Serves(skill.Name):
		return "--live-once"
	case skill.Writes(): // no stub could answer the other trials
		return "--live-skill"
	}
	return ""
}

// realWrites warns of what a suggested run will send, if any check suggests one that writes.
func (f *proof) realWrites(checks []Check) []Check {
	if !slices.ContainsFunc(checks, func(c Check) bool { return strings.Contains(c.Command, " --live-") }) {
		return nil
	}
	var sent []string
	for _, m := range f.moving {
		if !m.skill.Writes() {
			continue
		}
		what := m.Name
		if effects := m.skill.Manifest.SideEffects; len(effects) > 0 {
			what += " (" + strings.Join(effects, ", ") + ")"
		}
		cases, trials := f.casesCalling(m.Name)
		switch among := ", among the cases " + phrase.List(cases, mostNamed); {
		case trials == 0:
		case f.liveFlag(m.skill) == "--live-once":
			sent = append(sent, what+" in one trial"+among)
		default:
			sent = append(sent, what+", which has no stub, in up to "+phrase.Plural(trials, "trial")+among)
		}
	}
	if len(sent) == 0 {
		return nil
	}
	return []Check{warned("real writes", "the suggested `skilldrill run` really calls %s", strings.Join(sent, "; "))}
}

func (f *proof) casesCalling(skill string) (ids []string, trials int) {
	schedule := summary.ScheduleOf(f.expected, f.expected.Models[0])
	for i := range f.expected.Cases {
		if c := &f.expected.Cases[i]; c.Executes() && slices.Contains(c.Task.Called, skill) {
			ids, trials = append(ids, c.ID), trials+schedule.Trials(c)
		}
	}
	return ids, trials
}
