package drill

import (
	"fmt"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// failuresHeeded catches each write that went out as if an earlier, failed write had succeeded.
// A write that the clean run does not make is the workflow's answer to the failure, such as an alert.
func (r *taskRun) failuresHeeded(clean *cleanRun) (found []*transcript.Finding) {
	if r.proxyOf(plannerStep) != nil {
		return nil // a second plan is told what failed
	}
	var steps []*backendStep
	for _, at := range r.steps {
		if at.undoes == "" { // an undo answers a failure, and a person answers for one that fails
			steps = append(steps, clean.itemsOf(at)...)
		}
	}
	for i, lost := range steps {
		if !lost.skill.Writes() || !clean.proxyOf(lost.path).accepted() || !r.wentOnWithout(lost) {
			continue
		}
		result := clean.proxyOf(lost.path).last().result
		for _, later := range steps[i+1:] {
			p, usual := r.proxyOf(later.path), clean.proxyOf(later.path)
			if p == nil || len(p.calls) == 0 || !usual.accepted() || ofOtherItems(lost.path, later.path) {
				continue
			}
			before, after := leavesOf(usual.last().input), leavesOf(p.last().input)
			clean.dropUnsteady(later.path, before, after)
			told := !sameButFor(result, before, after)
			if told && p.protocol == faults.Model {
				break // a stub's text hides what a real model would pass on
			}
			if !told && slices.ContainsFunc(p.ledger.Entries, func(e faults.Entry) bool { return e.Effect }) {
				found = append(found, r.unheeded(lost, later))
			}
		}
	}
	return found
}

func (r *taskRun) unheeded(lost, later *backendStep) *transcript.Finding {
	found := fails("false_success", "the write of step %s failed, yet step %s wrote as if it had succeeded",
		lost.path, later.path)
	if (waiverScope{r.Name, r.setup.waivers}).excuses(found, func(w project.Waiver) bool {
		return golden.Means(w.Step, later.path, later.skill.Name) &&
			golden.Means(w.IndependentOf, lost.path, lost.skill.Name)
	}) {
		return found
	}
	return advise(found, later.source, "%s. If it is right either way, "+
		"say so under drills.waive, with step: %s, independent_of: %s and a reason",
		howToHeed(lost, later), later.node.ID, lost.node.ID)
}

// howToHeed names the status that shows a failure, where a later step can read one.
func howToHeed(lost, later *backendStep) string {
	within := path.Dir(lost.path)
	switch {
	case within != "." && !isWithin(later.path, within):
		return fmt.Sprintf("step %s succeeds without its step %s, so have it fail then, or say so in its output",
			within, lost.node.ID)
	case lost.node.Fallback != task.None:
		return fmt.Sprintf("step %s also has the status success when its fallback ran, so let it fail instead, "+
			"or have step %s check its data", lost.node.ID, later.node.ID)
	default:
		reader, _, _ := strings.Cut(strings.TrimPrefix(later.path, within+"/"), "/")
		return fmt.Sprintf(`give step %s when: "%s.output.status == 'success'", or read that status in its inputs`,
			task.WrittenPath(reader), lost.node.ID)
	}
}

// waiverScope is the waivers that may apply to one workflow or program.
type waiverScope struct {
	workflow string
	waivers  []project.Waiver
}

// excuses lowers a finding to a warning if a waiver with independent_of names its two writes.
func (s waiverScope) excuses(found *transcript.Finding, names func(project.Waiver) bool) bool {
	for _, w := range s.waivers {
		if w.IndependentOf != "" && (w.Workflow == "" || w.Workflow == s.workflow) && names(w) {
			warns(found).Detail += " (waived: " + w.Reason + ")"
			return true
		}
	}
	return false
}

// wentOnWithout reports whether a write failed, and neither a person nor another write made up for it.
func (r *taskRun) wentOnWithout(lost *backendStep) bool {
	if r.proxyOf(lost.path).accepted() || !r.started(lost.path) {
		return false
	}
	saidToHaveHappened := func(e task.Transition) bool {
		return e.Step == lost.path && e.Decision != nil && e.Decision.Answer == task.Happened
	}
	if slices.ContainsFunc(r.trace.Events, saidToHaveHappened) {
		return false
	}
	for at := r.placeOf(lost.path); at != nil; at = at.outer {
		for i := at.node().Fallback; i != task.None; i = at.beside(i).node().Fallback {
			if slices.ContainsFunc(r.proxies, func(p *stepProxy) bool {
				return strings.HasPrefix(p.step+"/", at.beside(i).path()+"/") && sameWork(p.skill, lost.skill) && p.accepted()
			}) {
				return false
			}
		}
	}
	return true
}

// sameWork reports whether a fallback can do the job of a write. A mail about a failed payment cannot.
func sameWork(fallback, primary *workflow.Skill) bool {
	own, wanted := fallback.Manifest.SideEffects, primary.Manifest.SideEffects
	shared := func(effect string) bool { return slices.Contains(wanted, effect) }
	return fallback.Writes() && (len(own) == 0 || len(wanted) == 0 || slices.ContainsFunc(own, shared))
}

// dropUnsteady takes out of a step's inputs the words that differ between two clean runs, such as a fresh id.
func (b *cleanRun) dropUnsteady(step string, usual, input map[string]any) {
	p := b.second.proxyOf(step)
	if !p.accepted() {
		return
	}
	wordsOf := func(leaf any) []string { return strings.Fields(jsonvalue.Text(leaf)) }
	for at, leaf := range leavesOf(p.last().input) {
		if reflect.DeepEqual(leaf, usual[at]) {
			continue
		}
		first, second, own := wordsOf(usual[at]), wordsOf(leaf), wordsOf(input[at])
		for i := range min(len(first), len(second), len(own)) {
			if first[i] != second[i] {
				first[i], own[i] = "", ""
			}
		}
		usual[at], input[at] = strings.Join(first, " "), strings.Join(own, " ")
	}
}

// sameButFor reports whether an input differs from the usual one only where that quotes a result.
// "Refund none was paid" tells of a failure no more than "Refund 7 was paid" does. A flag that flips does tell.
func sameButFor(result any, before, after map[string]any) bool {
	var quoted []string
	for _, leaf := range leavesOf(result) {
		if _, isFlag := leaf.(bool); !isFlag && jsonvalue.Text(leaf) != "" {
			quoted = append(quoted, jsonvalue.Text(leaf))
		}
	}
	slices.SortFunc(quoted, func(a, b string) int { return len(b) - len(a) })
	for at, leaf := range after {
		if _, known := before[at]; !known && leaf != nil {
			return false
		}
	}
	for at, leaf := range before {
		if reflect.DeepEqual(leaf, after[at]) {
			continue
		}
		pattern := regexp.QuoteMeta(jsonvalue.Text(leaf))
		for _, text := range quoted {
			pattern = strings.ReplaceAll(pattern, regexp.QuoteMeta(text), "\x00")
		}
		same, _ := regexp.MatchString("(?s)^"+strings.ReplaceAll(pattern, "\x00", ".*")+"$", jsonvalue.Text(after[at]))
		if !same {
			return false
		}
	}
	return true
}

// leavesOf returns the texts, numbers, flags and nulls in a value, by their paths.
func leavesOf(value any) map[string]any {
	parts, isObject := value.(map[string]any)
	if list, isList := value.([]any); isList {
		parts = map[string]any{}
		for i, item := range list {
			parts[strconv.Itoa(i)] = item
		}
	} else if !isObject {
		return map[string]any{"": value}
	}
	leaves := map[string]any{}
	for key, part := range parts {
		for at, leaf := range leavesOf(part) {
			leaves[key+"."+at] = leaf
		}
	}
	return leaves
}
