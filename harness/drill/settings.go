package drill

import (
	"slices"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// checkSettings finds the typos that would leave a waiver or a backend unused.
func checkSettings(settings project.Drills, s *setup, agentCases []golden.Case) (problems problem.List) {
	check := func(at problem.Position, what, name string, known []string) {
		if name != "" && !slices.Contains(known, name) {
			problems.Addf(at, "%q is no %s%s", name, what, problem.Suggest(name, known))
		}
	}
	var subjects []string
	kinds := []string{record.CleanRun}
	for _, kind := range faults.Kinds() {
		kinds = append(kinds, kind.Name)
	}
	for _, subject := range slices.Concat(s.subjects, s.unrunnable) {
		subjects = append(subjects, subject.Name)
	}
	for _, waiver := range settings.Waive {
		check(waiver.At, "kind of fault", waiver.Fault, kinds)
		isCase := func(c golden.Case) bool { return c.ID == waiver.Workflow }
		if waiver.Workflow == execName || slices.ContainsFunc(agentCases, isCase) {
			continue // only a run of the program shows its calls
		}
		var steps []string
		for _, subject := range s.unrunnable {
			steps = append(steps, subject.Name)
		}
		for _, subject := range s.subjects {
			for _, at := range subject.steps {
				if waiver.Workflow == "" || waiver.Workflow == subject.Name {
					steps = append(steps, at.path, at.node.ID, at.skill.Name)
				}
			}
		}
		check(waiver.At, "workflow that is drilled", waiver.Workflow, subjects)
		steps = slices.Compact(slices.Sorted(slices.Values(steps)))
		check(waiver.At, "step or skill that is drilled", waiver.Step, steps)
		check(waiver.At, "step or skill that is drilled", waiver.IndependentOf, steps)
	}
	for _, backend := range settings.Backends {
		for _, skill := range backend.Skills {
			check(backend.At, "skill", skill, s.config.Library.Catalogue.Names())
		}
	}
	return problems
}

// waive marks the drills that a waiver names. Only one that names the clean run excuses a step that was not drilled.
func waive(jobs []job, waivers []project.Waiver) {
	for i := range jobs {
		j := &jobs[i]
		for _, w := range slices.Backward(waivers) {
			here := (w.Workflow == "" || w.Workflow == j.place.Workflow) &&
				(w.Step == "" || golden.Means(w.Step, j.place.Step, j.skill))
			if here && w.IndependentOf == "" &&
				(w.Fault == j.place.Kind || w.Fault == "" && j.place.Kind != record.CleanRun) {
				j.waived = w.Reason
			}
		}
		if j.waived != "" && j.place.Kind == record.CleanRun {
			j.run = excused(j.run)
		}
	}
}
