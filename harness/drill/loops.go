package drill

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// A step of a loop is written once, as "restock", and called once for each item, as "restock[0]" and "restock[1]".
// Each item has a proxy and a ledger of its own, and is judged as a step.

// madeUpItems is the length of a list that a drill makes up.
const madeUpItems = 3

// as returns the step under the path of one of its items.
func (at *backendStep) as(path string) *backendStep {
	item := *at
	item.path = path
	return &item
}

// itemsOf returns a step once for each item that the run called it for, in the list's order. Outside a loop that is the
// step itself, if it was called.
func (r *taskRun) itemsOf(at *backendStep) (items []*backendStep) {
	if r.proxyOf(at.path) != nil {
		return []*backendStep{at}
	}
	for path := range r.byStep {
		if at.looped && task.WrittenPath(path) == at.path {
			items = append(items, at.as(path))
		}
	}
	slices.SortFunc(items, func(a, b *backendStep) int {
		if len(a.path) != len(b.path) { // [10] comes after [9]
			return len(a.path) - len(b.path)
		}
		return strings.Compare(a.path, b.path)
	})
	return items
}

// drillable returns the items of a step that went through, as a drill needs.
func (r *taskRun) drillable(at *backendStep) []*backendStep {
	return slices.DeleteFunc(r.itemsOf(at), func(item *backendStep) bool {
		p := r.proxyOf(item.path)
		return r.trouble != nil || !p.accepted() || len(p.calls) != 1 || len(p.last().entries) == 0 || p.withheldWrite()
	})
}

// ofOtherItems reports whether two steps work on different items, so that neither rests on the other.
func ofOtherItems(a, b string) bool {
	first, second := strings.Split(a, "/"), strings.Split(b, "/")
	for i := range min(len(first), len(second)) {
		if own, other := indexOf(first[i]), indexOf(second[i]); own != "" && other != "" && own != other {
			return true
		}
	}
	return false
}

// indexOf returns the "[2]" of "restock[2]", or "".
func indexOf(id string) string { return id[len(task.WrittenPath(id)):] }

// withSeveralItems returns a clean run that calls a loop's step for more than one item, from the cases or else with
// a longer list than the given run's. Failing that, it returns the given run.
func (s *setup) withSeveralItems(ctx context.Context, at *backendStep, run *taskRun, cases []scenario) *taskRun {
	if len(run.drillable(at)) > 1 {
		return run
	}
	if longer, found := run.meetingConditions(at); found {
		cases = append(slices.Clip(cases), longer)
	}
	for _, other := range cases {
		other.failing = run.failing
		if tried := s.runTask(ctx, other, nil); len(tried.drillable(at)) > 1 {
			return tried
		}
	}
	return run
}

// lengthen gives several different items to each list that the loops around a step read.
func (s solver) lengthen(at *place, values any) any {
	if at == nil {
		return values
	}
	values = s.lengthen(at.outer, values)
	loop := at.loop()
	if loop == nil {
		return values
	}
	var reads []reading
	for _, reference := range loop.step().ForEach.References() {
		reads = append(reads, reading{loop, reference.Path})
	}
	for _, list := range s.choicesFor(reads, nil, values) {
		i := slices.IndexFunc(list.values, func(guess any) bool { items, _ := guess.([]any); return len(items) > 0 })
		if i < 0 {
			continue
		}
		items := list.values[i].([]any) // the present list, unless that is empty
		for len(items) < min(madeUpItems, loop.node().MostItems) && s.valid(withField(values, list.path, items)) {
			values, items = withField(values, list.path, items), append(slices.Clone(items), items[0])
		}
		if s.valid(withField(values, list.path, items)) {
			values = withField(values, list.path, items)
		}
		items, _ = fieldAt(values, list.path).([]any)
		for index := 1; index < len(items); index++ {
			if reflect.DeepEqual(items[index], items[0]) {
				values = s.setApart(values, append(slices.Clip(list.path), strconv.Itoa(index)), index)
			}
		}
	}
	return values
}

// setApart changes each text and number at a path, as far as the schemas allow, so that a copy becomes another item.
func (s solver) setApart(values any, path []string, by int) any {
	var other any
	switch value := fieldAt(values, path).(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			values = s.setApart(values, append(slices.Clip(path), key), by)
		}
		return values
	case string:
		other = value + strconv.Itoa(by+1)
	case float64:
		other = value + float64(by)
	default:
		return values
	}
	if varied := withField(values, path, jsonvalue.Copy(other)); s.valid(varied) {
		return varied
	}
	return values
}
