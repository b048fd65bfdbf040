package gate

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

const measuredRule = "model_measured"

// withoutModels adapts the gates to a run that left its language models out. It passes only if a git ref shows
// that nothing has changed for them, and fails only for what would have failed with them too.
func withoutModels(run *record.Run, gates []Gate) []Gate {
	if run.Unmeasured == nil {
		return gates
	}
	gates = slices.DeleteFunc(gates, func(g Gate) bool { return g.Rule == "model_gone" && g.Model != route.BuiltinName })
	modelFree := map[string]bool{}
	for _, c := range run.Cases {
		modelFree[c.ID] = !c.NeedsModel()
	}
	for i, g := range gates {
		// The thresholds and cases were written for a language model, which builtin does not predict.
		if run.Unmeasured.StandIn && g.Model != "" && g.Test == nil && !modelFree[g.Case] && (g.Status == Fail || g.Status == Inconclusive) {
			gates[i].Status, gates[i].Detail = Warn, g.Detail+"; builtin only stands in"
		}
	}
	measured := Gate{Rule: measuredRule, Status: Inconclusive, Detail: unmeasuredWords(run)}
	if ref := gitRefOf(run); ref != "" && run.Unmeasured.Unchanged {
		measured.Status, measured.Detail = Warn, measured.Detail+"; nothing that it sees has changed since "+ref
	}
	return append(gates, measured)
}

// gitRefOf returns the ref of --base or --changed, or "" for a run with neither.
func gitRefOf(run *record.Run) string {
	switch {
	case run.Base != nil:
		return run.Base.Ref
	case run.Selection.Changed != nil:
		return run.Selection.Changed.Ref
	}
	return ""
}

func unmeasuredWords(run *record.Run) string {
	return "the model was not measured (" + phrase.List(run.Unmeasured.Models, 4) + "), and only the offline checks ran"
}

// nameUnmeasured has the verdict's line say so, where another gate gives its reason.
func (v *Verdict) nameUnmeasured(run *record.Run) {
	if run.Unmeasured != nil && (v.Gates[0].Rule != measuredRule || v.Status == Pass) {
		v.Gaps = append(v.Gaps, unmeasuredWords(run))
	}
}
