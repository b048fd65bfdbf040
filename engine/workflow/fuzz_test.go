package workflow_test

import (
	"testing"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/fuzztest"
	"github.com/skilldrill/skilldrill/skills"
)

func FuzzWorkflow(f *testing.F) {
	f.Add(file("main", "- {id: a, skill: count, version: ^1, max_retries: 1}", `- {id: b, skill: say, inputs: {text: "${a.output.data.total} ${input.n}"}, when: "true"}`))
	f.Add(file("main", "- {id: a, skill: send, on_failure: skip}", "- {id: b, skill: main}", "input_schema: {type: object}", "output: ${a.output}"))
	f.Add(file("main", `- {id: a, for_each: "${[1, 2]}", limit: 2, max_items: 5, skill: say, inputs: {text: "${item} ${index}"}}`,
		`- {id: b, skill: send, undo: {skill: send, inputs: {}}}`, `- {id: c, when: "size(a.output.data) > 1", fail: No}`))
	f.Add(`{"steps": [{"id": "a", "skill": "say", "inputs": {"text": "${user_input}"}}]}`)
	catalogue, err := skills.Load(fuzztest.File(f, "skills.yaml", skillList))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		library, err := workflow.Load(catalogue, workflow.DefaultPolicy(), fuzztest.File(t, "main.yaml", text))
		fuzztest.Located(t, err)
		if plan, err := library.Plan([]byte(text), catalogue.Names()); plan == nil && err == nil {
			t.Fatal("as a model's plan, it is neither taken nor refused")
		}
	})
}
