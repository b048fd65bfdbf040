package golden_test

import (
	"encoding/json"
	"testing"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/fuzztest"
	"github.com/skilldrill/skilldrill/skills"
)

func FuzzTable(f *testing.F) {
	f.Add("sep=;\nID;input;expect;pass;history\nx;\"b;\nc\";a|b;80%;\"[{\"\"user\"\": \"\"d\"\"}]\"\n")
	f.Add("input,expect_all,profile,arguments,skills\n27\" screen,\"a,b\",role: c,valid,\n")
	fuzzCases(f, "cases.csv")
}

func FuzzCases(f *testing.F) {
	f.Add("- {input: c, expect: a, not: b, pass: 8/10, history: [user: d], profile: {e: 1}, arguments: {n: {any_of: [1, 2], optional: true}}}")
	f.Add("cases: [{input: c, expect_all: [a, z], skills: [a, {name: z, description: y}], arguments_exact: {a: [{n: 1}]}}]")
	f.Add("{skill: a, cases: [{input: {n: 1}, stubs: {a: {data: {}}}, expect: {output: {m: 2}, tolerance: 0.1, steps: [a]}}]}")
	f.Add("{skill: a, should_trigger_prompts: [prompt: c], should_not_trigger_prompts: [prompt: d]}")
	f.Add("[{query: c, should_trigger: true, skill: a}]")
	fuzzCases(f, "cases.yaml")
}

func FuzzCaseLines(f *testing.F) {
	f.Add(`{"input":"c","expect":"a"}` + "\n" + `{"input":"c","not":["a"]}`)
	f.Add(`{"id":"irrelevance_0","question":[[{"role":"user","content":"c"}]],"function":[{"name":"f.g","parameters":{"type":"dict","properties":{"h":{"type":"tuple"}}}}]}`)
	fuzzCases(f, "cases.jsonl")
}

func fuzzCases(f *testing.F, name string) {
	catalogue, err := skills.Load(fuzztest.File(f, "skills.yaml", `skills:
- {name: a, description: d, executor: {function: f}, input_schema: {type: object, properties: {n: {type: integer}}}}
- {name: b, description: d}`))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		suite, err := golden.Load(catalogue, fuzztest.File(t, name, text))
		if fuzztest.Located(t, err); err != nil {
			return
		}
		seen := map[string]bool{}
		for _, c := range suite.Cases {
			if _, err := json.Marshal(&c); err != nil || c.ID == "" || seen[c.ID] {
				t.Fatalf("%+v cannot be recorded under an id of its own: %v", c, err)
			}
			seen[c.ID] = true
		}
	})
}
