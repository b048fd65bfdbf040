package drill

import (
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/ledger"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/expr"
)

// Samples and stubs give equal values where real data would differ. Writes that are equal for that reason only warn.

func (r *taskRun) sameByChance(l *landing) *transcript.Finding {
	found := warns(fails("at_most_once",
		"steps %s and %s send the same write, perhaps only because their data is made up", l.repeats.step, l.step))
	if readOwnWrites(r.readsOf(l.repeats.step), r.readsOf(l.step)) {
		return r.adviseAt(found, l.step, "they read the replies to two writes, and those replies are equal: "+
			`have the stub answer each write differently, as with json: {id: "r-${body.FIELD}"}`)
	}
	return r.adviseAt(found, l.step, "add a case, and stubs for the steps that these two read")
}

// mayBeChance reports whether a double may be none with real data.
func (r *taskRun) mayBeChance(l *landing) bool {
	return l.meaning == l.repeats.meaning && !l.isFallbackOf(l.repeats) && r.alikeByChance(l)
}

// alikeByChance reports whether a write and the one that it repeats agree in a field that they fill from different,
// made-up data.
func (r *taskRun) alikeByChance(l *landing) bool {
	first, second := r.readsOf(l.repeats.step), r.readsOf(l.step)
	for _, d := range l.Content.Differences(l.repeats.Content) {
		differs := func(in input, _ origin) bool { return in.field == d.Field }
		maps.DeleteFunc(first, differs)
		maps.DeleteFunc(second, differs)
	}
	madeUp := func(own, other reads) bool {
		for in, from := range own {
			if _, shared := other[in]; shared {
				continue
			}
			if from.isItem && r.generated.goal != "" {
				return true
			}
			if at := r.stepAt(from.path); r.source == nil || at != nil && !r.setup.declared.Serves(at.skill.Name) {
				return true
			}
		}
		return false
	}
	return readOwnWrites(first, second) || madeUp(first, second) || madeUp(second, first)
}

// readOwnWrites reports whether each of two steps reads the reply to a write that the other does not, as two undos do.
// A real backend gives each write an id of its own, but a stub usually has one reply for all.
func readOwnWrites(first, second reads) bool {
	hasOwn := func(own, other reads) bool {
		theirs := slices.Collect(maps.Values(other))
		return slices.ContainsFunc(slices.Collect(maps.Values(own)), func(from origin) bool {
			return from.isWrite && !slices.Contains(theirs, from)
		})
	}
	return hasOwn(first, second) && hasOwn(second, first)
}

// reads says where each input of a step comes from.
type reads map[input]origin

// input is a field of a step's inputs, with one reference in its template.
type input struct{ field, reference string }

// origin is the step, the item of a list or the other name that a reference begins with.
type origin struct {
	path            string
	isItem, isWrite bool
}

// readsOf covers a step, and the composite steps around it.
func (r *taskRun) readsOf(path string) reads {
	found := reads{}
	for _, level := range r.levelsOf(path) {
		inputs := level.in.Steps[level.node].Inputs
		if inputs == nil {
			continue
		}
		parts := inputs.Parts()
		if len(parts) == 0 {
			parts = map[string]*expr.Template{"": inputs}
		}
		for field, part := range parts {
			for _, reference := range part.References() {
				in, from := input{field, strings.Join(reference.Path, ".")}, level.originOf(reference.Path[0])
				if from.isItem { // each item is another thing to read
					in.reference += level.item
				}
				if !ledger.NamesNonce(field) && reference.Path[0] != workflow.TaskName {
					found[in] = from
				}
			}
		}
	}
	return found
}

func (l level) originOf(name string) origin {
	nodes := l.in.Program.Nodes
	writes := func(id string) bool {
		i, isStep := l.in.ByID[id]
		return isStep && len(nodes[i].Writes) > 0
	}
	from := origin{path: l.prefix + name, isItem: l.item != "" && name == workflow.ItemName, isWrite: writes(name)}
	for i := l.node; i != task.None; i = nodes[i].Parent {
		if nodes[i].ID == name { // to an item's undo or fallback, the loop's id stands for that item
			from.path += l.item
		}
		if from.isItem && nodes[i].IsLoop() {
			from.path += l.item
			from.isWrite = slices.ContainsFunc(l.in.Steps[i].ForEach.References(),
				func(list expr.Reference) bool { return writes(list.Path[0]) })
		}
	}
	return from
}
