package runner

import "github.com/skilldrill/skilldrill/engine/model"

// Estimate is what one model's first pass would take. Retries, confirmations and blame come on top.
type Estimate struct {
	Model  string      `json:"model"`
	Trials int         `json:"trials"`
	Reused int         `json:"reused"` // from the cache, or from the run being resumed
	Calls  int         `json:"calls"`
	Tokens model.Usage `json:"tokens"` // guessed from sizes
	Cost   *float64    `json:"cost"`
}

// Estimate calls no model.
func (r *Runner) Estimate() []Estimate {
	estimates := make([]Estimate, len(r.lanes))
	for i, l := range r.lanes {
		e, guess := Estimate{Model: l.model.Name}, l.guesser(r.run.Listings())
		for _, j := range r.firstPass(l) {
			e.Trials++
			passage := guess(&j)
			switch _, recorded := l.asker.recorded(j); {
			case recorded || r.done[j.slot(l)]:
				e.Reused++
			case passage.Settled() || l.model.Ranks() || r.options.Offline || j.Task != nil && !j.Task.UsesModel:
			case j.Task != nil || l.custom != nil:
				e.Calls++ // at least; what a task asks is known only as it runs
			default:
				e.Calls++
				e.Tokens.Input += l.asker.llm.Estimate(passage.Request)
				e.Tokens.Output += guessedOutputTokens
			}
		}
		if l.asker.embeddings != nil {
			e.Calls, e.Tokens.Input = l.asker.embeddings.Estimate(routingRequests(r.firstPass(l)))
		}
		if l.model.Prices != nil {
			e.Cost = new(l.model.Prices.Cost(e.Tokens))
		}
		estimates[i] = e
	}
	return estimates
}
