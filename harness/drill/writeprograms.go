package drill

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

const pointAtStub = "take its backend's address from a variable, as in env: {SHOP_URL: \"${vars.SHOP_URL}\"}, " +
	"and give it stub routes that it accepts"

// startWriter looks for an input and a reply with which a program that writes succeeds in the sandbox.
// The reply answers each request that no route takes. If there is none, the result says why.
func (s *setup) startWriter(ctx context.Context, skill *workflow.Skill, input map[string]any) simulation {
	// Such a program is not confined in production, so it may use the network without declaring it.
	online := simulation{protocol: faults.HTTP, program: true}
	var whyNot string
	for _, input := range s.inputsFor(skill, input) {
		for _, reply := range s.catchAllReplies(skill, input) {
			described := describe(skill)
			described.Reply = reply
			stubs := s.stubs.With(described)
			tried := s.try(ctx, skill, online, stubs, input)
			if tried == nil {
				break
			}
			if tried.accepted() {
				s.stubs = stubs
				if tried.ledger.Requests == 0 && skill.Executor.WritesFiles() && !skill.Executor.UsesNetwork() {
					return s.fileWriter(ctx, skill, input)
				}
				return online
			}
			if whyNot == "" {
				whyNot = tried.last().problem(skill)
			}
			if tried.ledger.Requests == 0 {
				break // another reply can change nothing
			}
		}
	}
	return simulation{
		protocol: faults.Local,
		notRun:   "its program does not succeed in the sandbox, even with no fault: " + whyNot,
	}
}

// fileWriter checks a program that seems to write only files. It may have hidden the error of a request that the
// sandbox blocked, which shows once the stub is its proxy.
func (s *setup) fileWriter(ctx context.Context, skill *workflow.Skill, input map[string]any) simulation {
	tried := s.try(ctx, skill, simulation{protocol: faults.HTTP, program: true, proxied: true}, s.stubs, input)
	if tried != nil && tried.ledger.Requests > 0 {
		return simulation{protocol: faults.Local, notRun: "its program sends a request that does not go to its stub"}
	}
	return simulation{protocol: faults.Local, program: true}
}

// inputsFor lists the given input and then those of the skill's cases, since a program may refuse a sample.
func (s *setup) inputsFor(skill *workflow.Skill, given map[string]any) []map[string]any {
	inputs := []map[string]any{given}
	for _, c := range s.cases {
		if c.Task != nil && c.Task.Target == skill.Name {
			if input, breach := skill.CheckInput(c.Task.NewTrial(false).Request(0).Input); breach == nil {
				inputs = append(inputs, input)
			}
		}
	}
	return inputs
}

// catchAllReplies resemble the skill's results, which a program often takes from its backend's reply.
func (s *setup) catchAllReplies(skill *workflow.Skill, input map[string]any) (replies [][]byte) {
	for _, result := range resultsFor(skill, input, s.cases, s.subjects) {
		reply := jsonvalue.Encode(supply(result, nil, map[string]any{"id": 1.0, "ok": true}))
		if !slices.ContainsFunc(replies, func(other []byte) bool { return slices.Equal(other, reply) }) {
			replies = append(replies, reply)
		}
	}
	return replies
}

// problem says why an attempt was not accepted.
func (c call) problem(skill *workflow.Skill) string {
	if c.failure != nil {
		message, _, _ := strings.Cut(c.failure.Message, "; set `sandbox: off`") // that has no effect on drills
		return message
	}
	return "its result breaks the output_schema or a business rule of " + skill.Name
}

// isEffect takes a program's GET or HEAD for a read even if its skill writes, unless the route says otherwise.
func (p *stepProxy) isEffect(stubs *stub.Stubs, route faults.Route, r *http.Request, body []byte) bool {
	if p.program && (r.Method == http.MethodGet || r.Method == http.MethodHead) {
		return route.Effect && stubs.With(stub.Skill{Name: p.skill.Name}).Route(r, body).Effect
	}
	return route.Effect
}

// withheldWrite reports whether a program that should write to its stub did not.
func (p *stepProxy) withheldWrite() bool {
	return p.program && p.protocol == faults.HTTP && p.skill.Writes() && p.ledger.Landed == 0
}

// laterRequestTries aims a fault at each later request of a program in turn.
// Otherwise a program that reads first would never have its write broken.
func laterRequestTries(p *stepProxy, clean *cleanRun, fault faults.Fault, protocol faults.Protocol) (tries []try) {
	entries := p.last().entries
	hitsAttempt := protocol != faults.HTTP || fault.Kind.NeedsContainer || fault.Kind.Name == "refused"
	if !p.program || hitsAttempt || !fault.Schedule.Unset() && !fault.Schedule.Always {
		return nil
	}
	for i := 1; i < min(len(entries), mostFields); i++ {
		aimed := fault
		aimed.Schedule = faults.Schedule{Calls: []int{i + 1}}
		for call := i + 2; fault.Schedule.Always && call < i+4*mostTries; call++ {
			aimed.Schedule.Calls = append(aimed.Schedule.Calls, call)
		}
		switch {
		case damagesBody(fault) && hasNoBody(entries[i]):
		case !damagesField(fault.Kind.Name):
			tries = append(tries, try{clean: clean, step: p.step, fault: aimed})
		case fault.OnField("").String() == fault.String(): // a field that the user named may be in the first reply only
			for _, onField := range onEachField(aimed, protocol, entries[i].Reply) {
				tries = append(tries, try{clean: clean, step: p.step, fault: onField})
			}
		}
	}
	return tries
}
