package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/task"
)

// deface writes a mark into every object and list of a value.
func deface(value any, mark string) {
	switch value := value.(type) {
	case object:
		for _, field := range value {
			deface(field, mark)
		}
		value["defaced"] = mark
	case []any:
		for i, item := range value {
			deface(item, mark)
			if _, isText := item.(string); isText {
				value[i] = mark
			}
		}
	}
}

// drawSteps draws a workflow in which data comes from all that tasks share: literals, defaults,
// placeholders, variables and one input.
func drawSteps(t *rapid.T, skills ...string) []string {
	sources := []string{`"${input}"`, `"${vars}"`, `{literal: [x]}`}
	step := func(id string, recoveries ...string) string {
		return fmt.Sprintf(`{id: %s, skill: %s, inputs: {owner: "${input.owner}", load: %s}, placeholder: {spare: [x]}, on_failure: %s}`, id,
			rapid.SampledFrom(skills).Draw(t, "skill"), rapid.SampledFrom(sources).Draw(t, "source"), rapid.SampledFrom(recoveries).Draw(t, "on_failure"))
	}
	const skip, fallBack = "skip_and_notify", "{fallback: vandal}"
	var lines []string
	for i := range rapid.IntRange(1, 4).Draw(t, "steps") {
		id := fmt.Sprint("s", i)
		switch rapid.IntRange(0, 2).Draw(t, "kind") {
		case 0:
			lines = append(lines, "- "+step(id, skip, fallBack))
		case 1:
			lines = append(lines, fmt.Sprintf("- {id: %s, join: {on_conflict: last, require: 0}, parallel: [%s, %s]}", id, step(id+"a", skip), step(id+"b", skip, fallBack)))
		default:
			lines = append(lines, fmt.Sprintf("- {id: %s, branches: [{when: 'size(input.owner) > 7', steps: [%s]}, {steps: [%s]}]}", id, step(id+"a", skip), step(id+"b", fallBack)))
		}
		sources = append(sources, `"${`+id+`.output.data}"`)
	}
	return lines
}

var _ = Describe("many tasks at once, over any workflow", func() {
	It("never see each other's data, whatever their skills and callers change", func() {
		owners, dir, done := regexp.MustCompile(`owner-\d+`), GinkgoT().TempDir(), 0
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			var given sync.Map // what skills have returned, to be changed afterwards
			p := projectIn(dir).skill("vandal", func(_ context.Context, input object) (any, error) {
				owner := input["owner"].(string)
				deface(input, owner)
				output := object{"got": input}
				given.Store(&output, nil)
				return output, nil
			}, reads, `input_schema: {properties: {owner: {}, load: {}, options: {default: {list: [x]}}}}`, `output_schema: {properties: {got: {}, extra: {default: {list: [x]}}}}`)
			p.Vars = map[string]string{"REGION": "east"}
			e := p.workflow("inner", drawSteps(t, "vandal", "broken", "echo")...).workflow("main", drawSteps(t, "vandal", "broken", "inner")...).engine()

			shared, tasks := object{"list": []any{"x"}}, make([]*engine.Task, 12)
			var running sync.WaitGroup
			for i := range tasks {
				running.Go(func() {
					owner := fmt.Sprint("owner-", i)
					tasks[i] = e.Start(context.Background(), request("main", object{"owner": owner, "shared": shared}))
					deface(tasks[i].Output(), owner)
					deface(tasks[i].Results(), owner)
				})
			}
			running.Wait()
			for output := range given.Range {
				deface(*output.(*object), "owner-99")
			}
			g := NewWithT(t)
			g.Expect(shared).To(Equal(object{"list": []any{"x"}}))
			for i, one := range tasks {
				seen, _ := json.Marshal(one.Trace())
				g.Expect(owners.FindAllString(string(seen), -1)).To(HaveEach(fmt.Sprint("owner-", i)))
				g.Expect(one.State().Ended()).To(BeTrue())
				if one.State() == task.Done && strings.Contains(string(seen), "defaced") {
					done++
				}
			}
		})
		Expect(done).To(BeNumerically(">", 0), "the draws reach tasks that end well")
	})

	It("keep the input that they were started with", func() {
		input := object{"list": []any{"x"}}
		t := newProject().workflow("main", `- {id: ok, approval: Sure?}`, `output: "${input}"`).engine().Start(context.Background(), engine.Request{Name: "main", Input: input})
		deface(input, "mark")
		answer(t, task.Approve)
		Expect(outputOf(t)).To(Equal(object{"list": []any{"x"}}))
	})

	It("keep each step's data from what a later skill does to its input and its earlier output", func() {
		kept := object{"list": []any{"x"}}
		t := newProject().skill("give", giving(kept), reads).skill("vandal", func(_ context.Context, input object) (any, error) {
			deface(input, "mark")
			deface(kept, "mark")
			return object{}, nil
		}, reads).run(`- {id: a, skill: give}`, `- {id: b, skill: vandal, inputs: "${a.output.data}"}`, `output: "${a.output.data}"`)
		Expect(outputOf(t)).To(Equal(object{"list": []any{"x"}}))
	})
})
