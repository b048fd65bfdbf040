package gate

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

const measuredRule = "model_measured"

// withoutModels adapts the gates to a run that left its language models out. It passes only if --base shows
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
	measured := Gate{Rule: measuredRule, Status: Inconclusive, Detail: unmeasuredWords(run), unchanged: run.Unmeasured.Unchanged}
	if run.Base != nil && measured.unchanged {
		measured.Status, measured.Detail = Warn, measured.Detail+"; nothing that it sees has changed since "+run.Base.Ref
	}
	return append(gates, measured)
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

// OnlyUnmeasured reports whether nothing keeps a run from passing but the models that it left out,
// and nothing that they see has changed.
func (v Verdict) OnlyUnmeasured() bool {
	open := slices.DeleteFunc(slices.Clone(v.Gates), func(g Gate) bool { return g.Status.rank() > Inconclusive.rank() })
	return len(open) == 1 && open[0].unchanged
}
