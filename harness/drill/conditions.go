package drill

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// The keys under which a solver's values hold a step's result, and the kind of its failure.
const (
	dataKey    = "data"
	failureKey = "failure"
)

// solver varies a clean run until the conditions of a step hold. Its values are one JSON object,
// with the task's input and text, and under the path of each step how that step ended.
type solver struct {
	*taskRun
	given map[string]any
}

// meetingConditions returns a scenario in which more of a step's conditions hold than in the run, if it finds one.
// Any others must hold too.
func (r *taskRun) meetingConditions(at *backendStep, others ...condition) (varied scenario, found bool) {
	s := solver{r, r.values()}
	values, conditions := any(s.given), append(r.placeOf(at.path).conditions(), others...)
	for i, c := range conditions {
		// A long condition has too many combinations of values, so its parts are met one by one first.
		byParts, met := values, slices.Clone(conditions[:i])
		for _, part := range c.parts() {
			met = append(met, part)
			byParts, _ = s.meet(met, byParts)
		}
		var holds bool
		if values, holds = s.meet(conditions[:i+1], byParts); !holds {
			break // it may read a step that only the next run takes
		}
	}
	values = s.lengthen(r.placeOf(at.path), values)
	return s.scenarioOf(values.(map[string]any), at), !reflect.DeepEqual(values, s.given)
}

// meet varies the values until the last of the conditions holds too.
func (s solver) meet(conditions []condition, values any) (varied any, holds bool) {
	hold := func(values any) bool {
		return !slices.ContainsFunc(conditions, func(c condition) bool {
			holds, err := c.Bool(s.scope(c.at, values))
			return err != nil || holds != c.wanted
		}) && s.valid(values)
	}
	// Changing only what the last one reads is quick, but an earlier one may have to be met in another way.
	for _, varying := range [][]condition{conditions[len(conditions)-1:], conditions} {
		if !hold(values) {
			values = search(values, s.choices(varying, values), hold)
		}
	}
	return values, hold(values)
}

func (r *taskRun) values() map[string]any {
	request, _ := r.request(0)
	input := request.Input
	if checked, breach := r.CheckInput(input); breach == nil {
		input = checked // with its defaults
	}
	vars, _ := jsonvalue.From(r.vars()) // text is always JSON
	values := map[string]any{
		workflow.InputName: input, workflow.TextName: request.Text, workflow.VarsName: vars,
		workflow.TaskName: map[string]any{"id": taskID, "caller": taskID, "today": request.Now.Format("2006-01-02")},
	}
	for _, step := range r.trace.Steps {
		switch p := r.proxyOf(step.ID); {
		case p.accepted():
			values[step.ID] = map[string]any{dataKey: p.last().result} // the trace masks sensitive fields
		case step.Status == task.StepDone:
			values[step.ID] = map[string]any{dataKey: r.trace.Data[step.Result]}
		case step.Status != task.StepSkipped:
			values[step.ID] = map[string]any{failureKey: string(cmp.Or(r.generated.failures[step.ID], failure.Rejected))}
		}
	}
	return values
}

// scope is what the expressions of a step would see.
func (s solver) scope(at *place, values any) expr.Scope {
	return func(name string) (any, bool) {
		if index, isStep := at.definition.ByID[name]; isStep {
			return map[string]any{"output": outputOf(at.beside(index), values)}, true
		}
		if name != workflow.InputName || at.outer == nil {
			return fieldAt(values, []string{name}), true
		}
		outer := s.scope(at.outer, values)
		if at.outer.step().Inputs == nil {
			return outer(name)
		}
		input, err := at.outer.step().Inputs.Eval(outer)
		return input, err == nil
	}
}

func outputOf(at *place, values any) map[string]any {
	ended, _ := fieldAt(values, []string{at.path()}).(map[string]any)
	output := map[string]any{"status": "skipped", "data": at.step().Placeholder, "error": nil}
	switch {
	case ended[failureKey] != nil:
		output["status"], output["error"] = "error", map[string]any{
			"kind":  ended[failureKey],
			"class": "engineering", "message": "",
		}
	case ended != nil && at.node().Kind == task.GroupNode:
		var data any
		gaps := []any{}
		for _, member := range at.node().Children {
			own := outputOf(at.beside(member), values)
			if data = supply(data, nil, jsonvalue.Copy(own["data"])); own["error"] != nil {
				gaps = append(gaps, at.beside(member).node().ID)
			}
		}
		output["status"], output["data"], output["gaps"] = "success", data, gaps
	case ended != nil:
		output["status"], output["data"] = "success", ended[dataKey]
	}
	return output
}

// valid reports whether the input and the results that were changed still pass their checks.
func (s solver) valid(values any) bool {
	for name, value := range values.(map[string]any) {
		if reflect.DeepEqual(value, s.given[name]) || name == workflow.TextName {
			continue
		}
		if name == workflow.InputName {
			if _, breach := s.CheckInput(value); breach != nil {
				return false
			}
			continue
		}
		if name == workflow.VarsName {
			if textsOf(value) == nil {
				return false
			}
			continue
		}
		// A rule may read the step's input, which is known only for a step that has a backend.
		var input map[string]any
		if p := s.proxyOf(name); p.accepted() {
			input = p.last().input
		}
		_, breach := s.placeOf(name).step().Skill.CheckOutput(input, fieldAt(value, []string{dataKey}))
		if fieldAt(value, []string{failureKey}) == nil && breach != nil && (input != nil || !breach.OfRule) {
			return false
		}
	}
	return true
}

func (s solver) scenarioOf(values map[string]any, at *backendStep) scenario {
	varied := s.scenario
	own := generated{goal: at.path, input: values[workflow.InputName], text: values[workflow.TextName]}
	own.vars = textsOf(values[workflow.VarsName])
	own.results, own.failures = map[string]any{}, map[string]failure.Kind{}
	maps.Copy(own.results, s.generated.results)
	maps.Copy(own.failures, s.generated.failures)
	notSteps := []string{workflow.InputName, workflow.TextName, workflow.VarsName}
	for name, value := range values {
		if slices.Contains(notSteps, name) || reflect.DeepEqual(value, s.given[name]) {
			continue
		}
		if kind, failed := fieldAt(value, []string{failureKey}).(string); failed {
			own.failures[name] = failure.Kind(kind)
		} else {
			own.results[name] = fieldAt(value, []string{dataKey})
		}
	}
	varied.generated, varied.spared = own, append(slices.Clone(s.spared), at.path)
	return varied
}

// textsOf returns the fields of an object, or nil if one of them is not text.
func textsOf(object any) map[string]string {
	fields, _ := object.(map[string]any)
	texts := map[string]string{}
	for name, value := range fields {
		text, isText := value.(string)
		if !isText {
			return nil
		}
		texts[name] = text
	}
	return texts
}
