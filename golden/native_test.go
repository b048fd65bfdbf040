package golden_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
)

var _ = Describe("Loading skilldrill's own formats", func() {
	inScratchFolder()

	const (
		full = `{"id": "7", "input": "Sales?", "expect": ["refunds", "orders", "orders"], "not": "weather", "tags": ["b", "a", "b"], "critical": true, "pass": "8/10"}`
		bare = `{"id": "hi", "input": "Hello", "expect": "no_skill"}`
	)

	DescribeTable("reads the same cases from each, with their lines",
		func(name, text string, first, second int) {
			suite := mustLoad(writeFile(name, text))
			Expect(suite.Cases).To(Equal([]golden.Case{
				{
					ID: "7", Input: "Sales?", Expect: []string{"orders", "refunds"}, Not: []string{"weather"}, Tags: []string{"a", "b"},
					Critical: true, Pass: new(golden.OutOf(8, 10)), Source: problem.Position{Path: name, Line: first},
				},
				{ID: "hi", Input: "Hello", Expect: []string{"no_skill"}, Source: problem.Position{Path: name, Line: second}},
			}))
			Expect(suite.Warnings).To(BeEmpty())
		},
		Entry("YAML under cases", "a.yaml", "cases:\n  - "+full+"\n  - id: hi\n    input: |\n      Hello\n    expect: no_skill\n", 2, 3),
		Entry("a bare YAML list", "a.yml", "- "+full+"\n- "+bare, 1, 2),
		Entry("JSON under cases", "a.json", "{\"cases\": [\n"+full+",\n"+bare+"]}", 2, 3),
		Entry("a bare JSON list", "a.JSON", "["+full+",\n"+bare+"]", 1, 2),
		Entry("JSON Lines", "a.jsonl", full+"\n\n"+bare+"\n", 1, 3),
		Entry("JSON Lines named .json", "a.json", full+"\n"+bare, 1, 2),
		Entry("CSV", "a.csv", "id,input,expect,not,tags,critical,pass\n7,Sales?,refunds|orders,weather,b;a,true,8/10\nhi,Hello,no_skill\n", 2, 3),
	)

	DescribeTable("refuses a case, with its line and the cause",
		func(written, message string) {
			Expect(loadProblems(writeFile("a.yaml", "cases:\n  - "+written))).To(ConsistOf(HavePrefix("a.yaml:" + message)))
		},
		Entry("a label that names no skill", "input: x\n    expect:\n      - orders\n      - wether", `5: expect: "wether" names no skill; did you mean "weather"?`),
		Entry("a forbidden label that names no skill", "{input: x, not: order}", `2: not: "order" names no skill; did you mean "orders"?`),
		Entry("a label that is a map", "{input: x, expect: [{skill: orders}]}", "2: expect must name skills, not hold a map"),
		Entry("an unknown key", "{input: x, expect: orders, tag: a}", `2: unknown key "tag"; did you mean "tags"?`),
		Entry("no expectation", "{input: x, expect: [], not: ''}", "2: the case has no expectation"),
		Entry("no input", "{expect: orders}", "2: input is missing or empty"),
		Entry("a blank input", "{input: ' ', expect: orders}", "2: input is missing or empty"),
		Entry("an input that is a list", "{input: [x], expect: orders}", "2: input must be text"),
		Entry("a contradiction", "{input: x, expect: orders, not: Orders}", `2: "orders" is both expected and forbidden`),
		Entry("forbidding no_skill", "{input: x, not: no_skill}", "2: not: no_skill cannot be forbidden"),
		Entry("expecting only a hidden skill", "{input: x, expect: deploy}", "2: expect: deploy is hidden from routing"),
		Entry("a pass that is no share", "{input: x, expect: orders, pass: 8}", `2: pass: "8" is not a share`),
		Entry("bare text", "Hello", "2: a case must be a map"),
	)

	DescribeTable("refuses a file, and says what to do",
		func(name, text, message string) {
			Expect(loadProblems(writeFile(name, text))).To(ConsistOf(ContainSubstring(message)))
		},
		Entry("a workbook", "a.xlsx", "PK", "a.xlsx: not a kind of case file; save it as one of .yaml"),
		Entry("a misspelt top key", "a.yaml", "case: []", `a.yaml:1: unknown key "case"; did you mean "cases"?`),
		Entry("prose", "a.yaml", "to do", "a.yaml:1: a case file holds a list of cases"),
		Entry("a JSON list named .jsonl", "a.jsonl", "[\n"+bare+"\n]", "name the file .json"),
		Entry("BFCL answers", "a.json", `{"id": "s", "ground_truth": []}`, "a.json:1: these are BFCL's answers"),
	)

	It("reports every problem of every file at once, and still returns the good cases", func() {
		suite, err := golden.Load(shopCatalogue(),
			writeFile("a.jsonl", bare+"\n{broken\n"+`{"expect": "order"}`), writeFile("b.yaml", "- "+bare), "missing.csv")
		Expect(strings.Split(err.Error(), "\n")).To(HaveExactElements(
			HavePrefix("a.jsonl:2: not valid JSON"),
			HavePrefix(`a.jsonl:3: expect: "order" names no skill`),
			"a.jsonl:3: input is missing or empty",
			`b.yaml:1: id "hi" is also used at a.jsonl:1`,
			HavePrefix("missing.csv: "),
		))
		Expect(idsOf(suite)).To(Equal([]string{"hi"}))
	})

	It("forgives a label's letter case and surrounding space", func() {
		suite := mustLoad(writeFile("a.yaml", "- {input: x, expect: [' ORDERS ', No_Skill]}"))
		Expect(suite.Cases[0].Expect).To(Equal([]string{"no_skill", "orders"}))
	})

	It("does not guess between skills that differ only by letter case", func() {
		suite, err := golden.Load(shopCatalogue("Orders"), writeFile("a.yaml", "- {input: x, expect: Orders}\n- {input: y, expect: ORDERS}"))
		Expect(err).To(MatchError(HavePrefix(`a.yaml:2: expect: "ORDERS" could be Orders or orders`)))
		Expect(contentOf(suite)).To(Equal([]golden.Case{{Input: "x", Expect: []string{"Orders"}}}))
	})

	It("accepts a hidden skill beside another answer", func() {
		Expect(mustLoad(writeFile("a.yaml", "- {input: x, expect: [deploy, orders]}\n- {input: y, expect: [deploy, no_skill]}")).Cases).To(HaveLen(2))
	})

	DescribeTable("warns of a file with no cases",
		func(name, text string) {
			Expect(messagesOf(mustLoad(writeFile(name, text)).Warnings)).To(ConsistOf(name + ": holds no cases"))
		},
		EntryDescription("%s holding %q"),
		Entry(nil, "a.yaml", "cases:"), Entry(nil, "a.json", "[]"), Entry(nil, "a.jsonl", "\n"), Entry(nil, "a.csv", ""), Entry(nil, "a.csv", "input,expect\n"),
	)
})

func BenchmarkLoadJSONLines(b *testing.B) {
	const cases = 100_000
	var text []byte
	for i := range cases {
		text = fmt.Appendf(text, `{"input": "how many orders came in from shop number %d last week?", "expect": "orders"}`+"\n", i)
	}
	path := filepath.Join(b.TempDir(), "cases.jsonl")
	if err := os.WriteFile(path, text, 0o644); err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		if suite, err := golden.Load(shopCatalogue(), path); err != nil || len(suite.Cases) != cases {
			b.Fatalf("loaded %d cases: %v", len(suite.Cases), err)
		}
	}
}
