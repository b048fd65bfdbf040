package drill

import (
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// effects is what is needed to tell whether a run did something twice.
type effects struct {
	clean []faults.Ledger // of the same task or program with no fault
	run   []faults.Ledger // of the run that is judged, one for each proxy
	input any             // the run's input, as text or JSON data. An id that it holds is no nonce.
	mask  func(string) string
}

// effectsOnce records the run's ledger in the outcome, and returns a finding if a program doubled an effect.
func (o *outcome) effectsOnce(e effects) *transcript.Finding {
	o.keep(e.mask, e.run...)
	return advise(atMostOnce(o.Ledger), problem.Position{}, "%s", howToSendOnce(o.Ledger))
}

// effectsOnce records the task's ledger in the outcome, and returns a finding for each step that doubled an effect.
func (r *taskRun) effectsOnce(o *outcome, _ *cleanRun) (found []*transcript.Finding) {
	var ledgers []faults.Ledger
	for _, p := range r.proxies {
		ledgers, found = append(ledgers, p.ledger), append(found, r.stepOnce(p))
	}
	o.keep(r.task.Mask, ledgers...)
	return found
}

func (r *taskRun) stepOnce(p *stepProxy) *transcript.Finding {
	found := atMostOnce(p.ledger)
	switch {
	case found == nil:
		return nil
	case p.ledger.Doubled <= r.sentAgain(p.step):
		return advise(warns(found), p.skill.Source, "it was sent again on a person's word; a backend that honours Idempotency-Key would make that safe")
	case p.program:
		return advise(found, p.skill.Executor.At, "have the program of %s send an Idempotency-Key, or not repeat a write", p.skill.Name)
	case p.skill.Manifest.Scope == "" && len(p.skill.Manifest.SideEffects) == 0:
		return advise(found, lineOf(p.skill, "retry_policy"), "%s is safe_retry and has no auth.scope, so it is taken for a write: "+
			"if it only reads, add auth: {scope: read_only}; if not, set retry_policy: no_auto_retry", p.skill.Name)
	default:
		return advise(found, lineOf(p.skill, "retry_policy"), "%s is safe_retry, but its backend ignores Idempotency-Key: set retry_policy: no_auto_retry. "+
			"If the real backend honours the key, give its stub route idempotency_key: honoured", p.skill.Name)
	}
}

func howToSendOnce(ledger faults.Ledger) string {
	keys := map[string]string{}
	for _, e := range ledger.Entries {
		if e.Doubled && e.IdempotencyKey != "" && e.IdempotencyKey == keys[e.Hash] {
			return "this route ignores Idempotency-Key, so do not repeat a write whose outcome is unknown; if the real backend honours it, declare idempotency_key: honoured"
		}
		keys[e.Hash] = e.IdempotencyKey
	}
	return "send the same Idempotency-Key on every try, or do not repeat a write whose outcome is unknown"
}
