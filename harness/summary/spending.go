package summary

import (
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/target"
)

// Spending is what a model's trials took, extra ones included. Reused replies cost nothing.
type Spending struct {
	Served      []string    `json:"served,omitempty"`
	Calls       int         `json:"calls"` // requests sent, retries included
	Cached      int         `json:"cached"`
	ExtraTrials int         `json:"extra_trials"`
	Tokens      model.Usage `json:"tokens"`
	Cost        *float64    `json:"cost"` // nil without prices, or when the endpoint reported no tokens
	LatencyMS   *Latency    `json:"latency_ms,omitempty"`
	// SkillModels is what the models that prompt skills name took in the same trials. The rest leaves it out.
	SkillModels transcript.ModelUses `json:"skill_models,omitempty"`
	// MostInputTokens is the largest request that the endpoint says it read.
	MostInputTokens int `json:"-"`
}

// Latency is that of the attempts that were answered.
type Latency struct {
	Median float64 `json:"median"`
	P95    float64 `json:"p95"`
}

func spendingOf(run *record.Run, definition target.Definition) Spending {
	var spending Spending
	var latencies []float64
	served := map[string]bool{}
	for i := range run.Trials {
		trial := &run.Trials[i]
		if trial.Model != definition.Name {
			continue
		}
		if trial.Served != "" && trial.Variant != record.BaseVariant {
			served[trial.Served] = true
		}
		if trial.Purpose != "" {
			spending.ExtraTrials++
		}
		if trial.Cached {
			spending.Cached++
			continue
		}
		for name, used := range trial.SkillModels {
			spending.SkillModels.Add(name, used)
		}
		spending.Calls += trial.Attempts
		spending.Tokens.Add(trial.Tokens)
		spending.MostInputTokens = max(spending.MostInputTokens, trial.Tokens.Input)
		if trial.Attempts > 0 && trial.Error == "" {
			latencies = append(latencies, trial.LatencyMS)
		}
	}
	spending.Served = slices.Sorted(maps.Keys(served))
	if definition.Prices != nil && (len(latencies) == 0 || spending.Tokens != model.Usage{}) {
		spending.Cost = new(definition.Prices.Cost(spending.Tokens))
	}
	if slices.Sort(latencies); len(latencies) > 0 {
		spending.LatencyMS = &Latency{Median: stats.Percentile(latencies, 50), P95: stats.Percentile(latencies, 95)}
	}
	return spending
}
