package observed

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/agent"
)

// mostOpenSteps bounds memory: a trace is taken to be over once this many later spans have passed with none of its own.
const mostOpenSteps = 10_000

// step is one span: a call of a model or of a tool.
type step struct {
	conversation
	span, start string
	isTool      bool
}

// traces gathers the spans of each trace, which come in any order and among those of others.
type traces struct {
	loads         agent.Loads
	done          func(*request)
	recent, older map[string][]*step
	steps         int
}

func (t *traces) step(trace, span string) *step {
	if t.steps >= mostOpenSteps || t.recent == nil {
		t.age()
	}
	trace = strings.Clone(trace)
	steps := t.recent[trace]
	if steps == nil {
		steps = t.older[trace]
		delete(t.older, trace)
	}
	if len(steps) >= mostOpenSteps/10 { // a trace that never ends
		t.finish(steps)
		steps = nil
	}
	i := slices.IndexFunc(steps, func(s *step) bool { return s.span == span })
	if i < 0 {
		i, steps = len(steps), append(steps, &step{conversation: conversation{loads: t.loads}, span: strings.Clone(span)})
		t.steps++
	}
	t.recent[trace] = steps
	return steps[i]
}

// age finishes the traces that got no span since it was last called.
func (t *traces) age() {
	for _, trace := range slices.Sorted(maps.Keys(t.older)) {
		t.finish(t.older[trace])
	}
	t.older, t.recent, t.steps = t.recent, map[string][]*step{}, 0
}

// finish joins the steps that serve one request. A tool's span belongs to the request before it.
func (t *traces) finish(steps []*step) {
	slices.SortStableFunc(steps, func(a, b *step) int { return strings.Compare(a.start, b.start) })
	var requests []*request
	var latest *request
	for _, s := range steps {
		r := s.current
		if r == nil || s.isTool && latest == nil {
			continue
		}
		if !s.isTool {
			i := slices.IndexFunc(requests, func(other *request) bool { return other.input == r.input })
			if i < 0 {
				latest, requests = r, append(requests, r)
				continue
			}
			latest = requests[i]
		}
		if len(latest.skills) == 0 {
			latest.skills, latest.readSkillFile = r.skills, r.readSkillFile
		}
		latest.wroteSkillFile = latest.wroteSkillFile || r.wroteSkillFile
		latest.usedTool = latest.usedTool || r.usedTool
		latest.answer = cmp.Or(r.answer, latest.answer)
		latest.otherTools = with(latest.otherTools, r.otherTools...)
		latest.otherSkills = with(latest.otherSkills, r.otherSkills...)
	}
	if len(requests) == 0 && len(steps) > 0 {
		t.done(&request{leftOut: NoText})
	}
	for _, r := range requests {
		t.done(r)
	}
}
