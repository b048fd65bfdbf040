package golden_test

import (
	"encoding/json"
	"testing"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/fuzztest"
	"github.com/skilldrill/skilldrill/internal/problem"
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
	f.Add(`[{input: c, then: [d], max_turns: 3, stubs: {a: {data: 1}}, expect: {calls: [{name: a, arguments: {n: 1}}], never: b, judge: [e]}}]`)
	f.Add("{origin: observed, cases: [{input: c, expect: a}, {input: d, not: a, origin: confirmed}]}")
	fuzzCases(f, "cases.yaml")
}

func FuzzCaseLines(f *testing.F) {
	f.Add(`{"input":"c","expect":"a"}` + "\n" + `{"input":"c","not":["a"]}`)
	f.Add(`{"id":"irrelevance_0","question":[[{"role":"user","content":"c"}]],"function":[{"name":"f.g","parameters":{"type":"dict","properties":{"h":{"type":"tuple"}}}}]}`)
	fuzzCases(f, "cases.jsonl")
}

func FuzzJudgeLabels(f *testing.F) {
	f.Add("- {input: a, answer: b, statement: c, holds: true}\n- {case: d, repeat: 1, statement: e, holds: no}")
	f.Add("case;statement;holds\na;b;TRUE\n;;\n")
	f.Add(`{"case":"a","statement":"b","holds":false}` + "\n\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"labels.yaml", "labels.csv", "labels.jsonl"} {
			labels, err := golden.ReadJudgeLabels(fuzztest.File(t, name, text))
			fuzztest.Located(t, err)
			for _, label := range labels {
				if err == nil && (label.Holds == nil || label.Statement == "") {
					t.Fatalf("%+v was taken, and labels nothing", label)
				}
			}
		}
	})
}

func FuzzMapping(f *testing.F) {
	f.Add(`{path: p, rows: evals, input: "${row.q}", expect: "${row.to}", should_trigger: "${row.on}"}`, "evals: [{q: c, to: a, on: true}]")
	f.Add(`{path: p, rows: "*", where: "${row != 'd'}", input: "${row}", not: b}`, "bad: [c, d]")
	f.Add(`{path: p, input: "${row.q}", expect: {judge: "${row.checks}"}}`, "[{q: c, checks: [d]}]")
	catalogue := fuzzedSkills(f)
	f.Fuzz(func(t *testing.T, written, rows string) {
		node, err := document.ParseYAML([]byte(written), problem.Position{Path: "skilldrill.yaml", Line: 1})
		if err != nil {
			return
		}
		mapping, problems := golden.ParseMapping(node)
		fuzztest.Located(t, problems.Err())
		mapping.Paths = []string{fuzztest.File(t, "rows.yaml", rows)}
		suite, err := golden.Sources{Mappings: []*golden.Mapping{mapping}, Paths: mapping.Paths}.Load(catalogue)
		checkRead(t, suite, err)
	})
}

func fuzzCases(f *testing.F, name string) {
	catalogue := fuzzedSkills(f)
	f.Fuzz(func(t *testing.T, text string) {
		suite, err := golden.Load(catalogue, fuzztest.File(t, name, text))
		checkRead(t, suite, err)
	})
}

func fuzzedSkills(f *testing.F) *skills.Catalogue {
	catalogue, err := skills.Load(fuzztest.File(f, "skills.yaml", `skills:
- {name: a, description: d, executor: {function: f}, input_schema: {type: object, properties: {n: {type: integer}}}}
- {name: b, description: d}`))
	if err != nil {
		f.Fatal(err)
	}
	return catalogue
}

func checkRead(t *testing.T, suite *golden.Suite, err error) {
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
}
