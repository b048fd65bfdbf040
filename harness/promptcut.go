package harness

import (
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// fewestEqualCounts is how many cases must have one count of input tokens before that is no coincidence.
const fewestEqualCounts = 10

// notesOnPromptSize reports the signs of a cut prompt that are not proof of one. Proof makes a trial an error.
func notesOnPromptSize(run *record.Run, m *summary.Model) []string {
	read := m.MostInputTokens
	if read == 0 || !m.Definition.Prompts || !slices.ContainsFunc(run.Cases, isRouted) {
		return nil
	}
	listed := 0
	for _, skill := range run.Skills {
		if !skill.Hidden {
			listed += model.FewestTokens(skill.Name, skill.Description)
		}
	}
	casesAtMost := map[string]bool{}
	for i := range run.Trials {
		if trial := &run.Trials[i]; trial.Model == m.Name && trial.Error == "" && trial.Tokens.Input == read {
			casesAtMost[trial.Case] = true
		}
	}
	switch {
	case len(casesAtMost) == 0:
		return nil // the errors have said it
	case m.Listing == nil && m.Tiers == nil && read < listed:
		return []string{fmt.Sprintf("%s read at most %d tokens of a catalogue of at least %d, "+
			"so its server may be cutting the prompt or ignoring the tools.", m.Name, read, listed)}
	case model.LooksLikeContextSize(read) && len(casesAtMost) >= fewestEqualCounts:
		return []string{fmt.Sprintf("%s read exactly %d tokens in %d cases and never more, "+
			"so its server may be cutting the prompt to that context.", m.Name, read, len(casesAtMost))}
	}
	return nil
}
