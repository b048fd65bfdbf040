package golden_test

import (
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("BFCL files", func() {
	BeforeEach(func() {
		dir := GinkgoT().TempDir()
		Expect(os.CopyFS(dir, os.DirFS("testdata/bfcl"))).To(Succeed())
		GinkgoT().Chdir(dir)
	})

	It("load as a folder, with the answers found beside the questions", func() {
		suite := mustLoad(".")
		Expect(suite.Warnings).To(BeEmpty())
		Expect(idsOf(suite)).To(Equal([]string{"irrelevance_0", "multiple_0", "multiple_1", "parallel_multiple_0"}))
		Expect(eachCase(suite, func(c golden.Case) string { return c.Expected() })).
			To(Equal([]string{skills.NoSkill, "ferry.book", "ferry.book", "ferry.book and tide.height"}))
		Expect(suite.Cases[2].Context.History).To(Equal([]model.Turn{{Role: "system", Content: "You sell tickets."}}))
	})

	It("offer their functions with JSON Schema's types", func() {
		Expect(mustLoad("sample_multiple.json").Cases[0].Context.Skills[0].InputSchema).To(MatchJSON(`{"type": "object", "required": ["port", "seats"],
			"properties": {"port": {"type": "string"}, "seats": {"type": "integer"}, "deck": {"type": "string"}, "budget": {"type": "number"},
			"stops": {"type": "array", "items": {"type": "string"}}, "type": {"type": "string"},
			"car": {"type": "object", "properties": {"plate": {"type": "string"}, "length": {"type": "number"}}}}}`))
	})

	const trip = `{"port": "Cork", "budget": 90, `
	DescribeTable("compare values as the leaderboard does", func(row int, arguments string, problems ...any) {
		check := mustLoad("sample_multiple.json").Cases[row].CheckArguments([]route.Call{{Skill: "ferry.book", Arguments: arguments}})
		Expect(check.Problems).To(HaveExactElements(problems...))
	},
		Entry("any allowed value, whatever its case and punctuation", 0, `{"port": "saint malo", "seats": 2}`),
		Entry("an optional argument left blank", 0, `{"port": "St. Malo", "seats": 2, "deck": ""}`),
		Entry("an optional argument that is wrong", 0, `{"port": "St. Malo", "seats": 2, "deck": "lower"}`, `ferry.book: argument "deck" is "lower", want "upper"`),
		Entry("a number as text", 0, `{"port": "St. Malo", "seats": "2"}`, `ferry.book: argument "seats" is "2", want 2`),
		Entry("an argument that the answer lacks", 0, `{"port": "St. Malo", "seats": 2, "budget": 5}`, `ferry.book: argument "budget" is not expected`),
		Entry("lists and objects", 1, trip+`"seats": 1, "stops": ["roscoff"], "car": {"plate": "ab12"}}`),
		Entry("a required argument, though the answer lets it out", 1, trip+`"stops": ["Roscoff"], "car": {"plate": "AB-12"}}`, `ferry.book: argument "seats" is missing`),
		Entry("a longer list, and an object without a field", 1, trip+`"seats": 1, "stops": ["Roscoff", "Brest"], "car": {"length": 4.5}}`,
			ContainSubstring(`"car"`), ContainSubstring(`"stops"`)),
	)

	It("pair parallel calls in any order, even where the first fit is the wrong one", func() {
		c := mustLoad("sample_multiple.json").Cases[2]
		tide := func(port string) route.Call {
			return route.Call{Skill: "tide.height", Arguments: `{"port": "` + port + `"}`}
		}
		Expect(c.CheckArguments([]route.Call{tide("Cork"), tide("Brest")}).Problems).To(BeEmpty())
		Expect(c.CheckArguments([]route.Call{tide("Brest"), tide("Brest")}).Problems).To(ConsistOf(`tide.height: argument "port" is "Brest", want "Cork"`))
		Expect(c.CheckArguments([]route.Call{tide("Cork")}).Problems).To(ConsistOf("tide.height: want 2 calls, got 1"))
	})

	It("are refused without their answers, rather than taken for irrelevant", func() {
		writeFile("possible_answer/sample_multiple.json", `{"id": "multiple_0", "ground_truth": [{"ferry.sink": {}}]}`)
		Expect(loadProblems("sample_multiple.json")).To(ContainElements(ContainSubstring(`"multiple_1" has no ground_truth`), ContainSubstring(`calls "ferry.sink"`)))
		Expect(os.RemoveAll("possible_answer")).To(Succeed())
		Expect(loadProblems("sample_multiple.json")).To(ConsistOf(ContainSubstring("need their answers")))
	})

	It("are refused in the categories that need execution or another language", func() {
		Expect(loadProblems(writeFile("a.json", `{"id": "multi_turn_base_0", "question": [[], []]}`))).To(ConsistOf(ContainSubstring("only the single-turn Python")))
		Expect(loadProblems(writeFile("a.json", `{"id": "simple_java_0", "question": [[]], "function": []}`))).To(ConsistOf(ContainSubstring("only the single-turn Python")))
	})
})
