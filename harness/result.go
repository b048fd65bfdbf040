package harness

import (
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/advice"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

const weakCaveat = "Weak labels come from an evals.json that was found. They are compared with a baseline and decide " +
	"no threshold; name the file under cases to make them count."

const unconfirmedCaveat = "Model-labelled and observed cases have weak labels, which are compared with a baseline and " +
	"decide no threshold. Check each one, and set its origin to confirmed."

// Result is a run with everything that follows from its record.
type Result struct {
	Run        *record.Run
	Record     string // the path of its file, where that is known
	Models     []summary.Model
	Comparison *compare.Comparison // nil without a baseline
	Verdict    gate.Verdict
	Upgrades   []advice.Request // the best supported first
	Notes      []string         // what a reader must know to trust the figures
}

// Judge is Assess without the advice and the notes, for a caller that needs many verdicts.
func Judge(run *record.Run) *Result {
	result := &Result{Run: run, Models: summary.Of(run), Notes: []string{}}
	result.Comparison = compare.Of(run, result.Models)
	result.Verdict = gate.Judge(run, result.Models, result.Comparison)
	return result
}

// Assess judges a record. It needs nothing else, and calls no model.
func Assess(run *record.Run) *Result {
	result := Judge(run)
	result.Upgrades = advice.Of(run, result.Models)
	if run.Resumed > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("Resumed: %s came from the earlier start of this run.", phrase.Plural(run.Resumed, "trial")))
	}
	result.Notes = append(result.Notes, notesOnFaults(run)...)
	if run.Live {
		result.Notes = append(result.Notes, "Live: real backends were reached in place of the declared stubs.")
	} else if len(run.LiveSkills) > 0 {
		result.Notes = append(result.Notes, "Live: "+phrase.List(run.LiveSkills, 10)+" reached real backends in place of the declared stubs.")
	}
	if len(run.LiveOnce) > 0 && !run.Live {
		result.Notes = append(result.Notes, "Live: "+phrase.List(run.LiveOnce, 10)+" could reach real backends, in one trial each.")
	}
	if run.Selection.Changed != nil {
		result.Notes = append(result.Notes, notesOnChanges(run)...)
	}
	if slices.ContainsFunc(run.Cases, func(c golden.Case) bool { return c.Origin != "" }) {
		result.Notes = append(result.Notes, unconfirmedCaveat)
	}
	if slices.ContainsFunc(run.Cases, func(c golden.Case) bool { return c.Weak && c.Origin == "" }) {
		result.Notes = append(result.Notes, weakCaveat)
	}
	result.Notes = append(result.Notes, notesOnSeenCases(run)...)
	if run.End != nil {
		result.Notes = append(result.Notes, notesOnVectors(run.End.Vectors, run.Models)...)
	}
	for i := 0; run.Drills == nil && i < len(result.Models); i++ {
		result.Notes = append(result.Notes, notesOn(run, &result.Models[i])...)
	}
	return result
}

func notesOnFaults(run *record.Run) (notes []string) {
	if run.Drills != nil {
		return run.Drills.Notes
	}
	if len(run.ModelFaults) > 0 {
		notes = append(notes, fmt.Sprintf("Faults stood in front of the model (%s), so these are not its own figures. Nothing was cached, and the run cannot be a baseline.", phrase.List(run.ModelFaults, 10)))
	}
	if run.DrillsLeftOut > 0 && !run.Selection.Partial() {
		notes = append(notes, fmt.Sprintf("Left out: %s with faults, which `skilldrill drill` runs.", phrase.Plural(run.DrillsLeftOut, "case")))
	}
	return notes
}

// notesOnChanges says why --changed chose its cases. A removed skill takes its own cases with it, so it is named apart.
func notesOnChanges(run *record.Run) []string {
	changed := run.Selection.Changed
	var notes, removed []string
	present := slices.Clone(changed.Redefined)
	for _, name := range changed.Skills {
		if slices.ContainsFunc(run.Skills, func(s record.Skill) bool { return s.Name == name && !run.Hides(s.Listing) }) {
			present = append(present, name)
		} else {
			removed = append(removed, name)
		}
	}
	if changed.Everything != "" {
		notes = append(notes, fmt.Sprintf("A change since %s reaches every case: %s.", changed.Ref, changed.Everything))
	}
	if len(run.Unasked) > 0 && len(changed.Sampled) > 0 {
		const format = "%s of the other skills were sampled, and %d were not asked."
		notes = append(notes, fmt.Sprintf(format, phrase.Plural(len(changed.Sampled), "case"), len(run.Unasked)))
	}
	if len(present) > 0 {
		notes = append(notes, fmt.Sprintf("Changed since %s: %s.", changed.Ref, phrase.List(present, 10)))
	}
	if len(removed) > 0 {
		notes = append(notes, fmt.Sprintf("Removed since %s: %s. Only a baseline fails a run for that.", changed.Ref, phrase.List(removed, 10)))
	}
	return notes
}

func isRouted(c golden.Case) bool { return c.Subject() == "" }

func hasPrompts(c golden.Case) bool { return !isRouted(c) && c.NeedsModel() }

func notesOn(run *record.Run, model *summary.Model) []string {
	notes, definition := NotesOnListing(model), model.Definition
	if definition.Caveat() != "" && slices.ContainsFunc(run.Cases, isRouted) {
		notes = append(notes, definition.Caveat()+".")
	}
	switch {
	case definition.Prompts || !slices.ContainsFunc(run.Cases, hasPrompts):
	case definition.Free:
		notes = append(notes, "On builtin, only the stubs answer a step's prompt; --model tries it on a language model.")
	default:
		notes = append(notes, model.Name+" only routes, so only the stubs answer a step's prompt.")
	}
	if model.Cached > 0 {
		asked := model.Trials + model.ExtraTrials
		for _, result := range model.Results {
			if !result.NeedsModel() {
				asked -= result.Trials
			}
		}
		notes = append(notes, fmt.Sprintf("%s: %d of %d replies were reused from the cache.", model.Name, model.Cached, max(asked, model.Cached)))
	}
	if len(model.Served) > 1 {
		notes = append(notes, fmt.Sprintf("%s was served by more than one model: %s.", model.Name, phrase.List(model.Served, 4)))
	}
	return append(notes, notesOnPromptSize(run, model)...)
}
