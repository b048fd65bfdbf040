package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/engine/durable/conformance"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
)

const cardNumber = "4111-1111"

// drawnProject writes any workflow whose result does not depend on how often its reads run.
// Every step gives its skill its own id, and each skill notes that on the ledger.
type drawnProject struct {
	*conformance.Project
	t     *rapid.T
	steps int

	mu     sync.Mutex
	ledger map[string]int // "skill step" to calls
}

func drawProject(t *rapid.T, dir string) *drawnProject {
	p := &drawnProject{Project: conformance.NewProject(dir), t: t}
	p.Policy.Backoff = time.Microsecond
	p.Model = conformance.Planner{Again: `{"steps": [{"id": "z", "skill": "read", "inputs": {"step": "planned"}}]}`}
	noting := func(name string, fails failure.Kind, keys ...string) {
		p.Skill(name, func(_ context.Context, input object) (any, error) {
			p.mu.Lock()
			defer p.mu.Unlock()
			if p.ledger[fmt.Sprint(name, " ", input["step"])]++; fails != "" {
				return nil, &executor.FuncError{Kind: fails, Err: errors.New("no " + fmt.Sprint(input["card"]))}
			}
			return input, nil
		}, keys...)
	}
	noting("read", "", reads)
	noting("write", "", writes)
	noting("write_safely", "", writes, retried)
	noting("write_live", "", production)
	noting("write_lost", failure.ConnectionLost, writes)
	noting("write_instead", "", writes)
	noting("write_back", "", writes)
	noting("write_refused", failure.Rejected, writes)
	noting("down", failure.Malformed, reads, "runtime: {retry_policy: safe_retry, max_retries: 1}")
	p.Skill("wallet", giving(object{"card": cardNumber}), reads, `output_schema: {properties: {card: {sensitive: true}}}`)
	p.workflow("main", 0)
	return p
}

func (p *drawnProject) pick(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(p.t, "choice")
}

func (p *drawnProject) id() string {
	p.steps++
	return fmt.Sprint("s", p.steps)
}

func (p *drawnProject) workflow(name string, depth int) {
	lines := []string{`- {id: w, skill: wallet}`}
	for range rapid.IntRange(1, 4-depth).Draw(p.t, "steps") {
		lines = append(lines, "- "+p.step(depth))
	}
	if p.pick("", "", "fail") != "" {
		lines = append(lines, `- {id: last, fail: Stop}`)
	}
	p.Workflow(name, lines...)
}

func (p *drawnProject) call(skill string) string {
	return fmt.Sprintf(`skill: %s, inputs: {step: %s, card: "${w.output.data.card}"}`, skill, p.id())
}

// undo is an undo for a step with that skill, or nothing. suffix tells the items of a loop apart.
func (p *drawnProject) undo(skill, suffix string) string {
	if !strings.HasPrefix(skill, "write") || p.pick("undo", "undo", "") == "" {
		return ""
	}
	return fmt.Sprintf(`, undo: {skill: %s, inputs: {step: "%s%s"}}`, p.pick("write_back", "write_back", "write_lost"), p.id(), suffix)
}

func (p *drawnProject) recovery() string {
	choice := p.pick("skip_and_notify", "fallback", "escalate", "fail", "replan")
	if choice == "fallback" {
		choice = "{fallback: {" + p.call(p.pick("read", "write_instead")) + "}}"
	}
	return "on_failure: " + choice
}

func (p *drawnProject) step(depth int) string {
	id, lock := p.id(), p.pick("", "", ", resource_lock: db")
	switch kind := p.pick("skill", "skill", "workflow", "group", "branch", "approval", "loop"); {
	case kind == "approval":
		return fmt.Sprintf(`{id: %s, approval: Go?}`, id)
	case kind == "branch" && depth < 2:
		return fmt.Sprintf(`{id: %s, branches: [{when: "%s", steps: [%s]}, {steps: [%s]}]}`, id, p.pick("1 > 2", "2 > 1"), p.step(depth+1), p.step(depth+1))
	case kind == "workflow" && depth < 2:
		p.workflow("inner_"+id, depth+1)
		return fmt.Sprintf(`{id: %s, skill: inner_%[1]s, on_failure: %s%s}`, id, p.pick("skip_and_notify", "fail"), lock)
	case kind == "loop":
		skill := p.pick("write", "write_live", "write_lost", "read")
		return fmt.Sprintf(`{id: %s, for_each: [a, b, c], limit: %s, skill: %s, inputs: {step: "%[1]s${item}", card: "${w.output.data.card}"}%[4]s%s}`,
			id, p.pick("1", "2"), skill, p.undo(skill, "${item}"), lock)
	case kind == "group":
		var members []string
		for range 2 {
			members = append(members, fmt.Sprintf(`{id: %s, %s%s}`, p.id(), p.call(p.pick("read", "down")), lock))
		}
		return fmt.Sprintf(`{id: %s, join: {on_conflict: first}, parallel: [%s], %s}`, id, strings.Join(members, ", "), p.recovery())
	default:
		skill := p.pick("write", "read", "write_safely", "write_live", "write_lost", "write_refused", "down")
		return fmt.Sprintf(`{id: %s, %s, %s%s%s}`, id, p.call(skill), p.recovery(), p.undo(skill, ""), lock)
	}
}
