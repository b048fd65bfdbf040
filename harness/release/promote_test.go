package release_test

import (
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/release/stage"
)

var _ = Describe("A promotion", func() {
	BeforeEach(enterGreeter)

	It("is allowed at 8 of 10", func() {
		useModel("greet 2", "greet 3")
		shipGreet()
		Expect(stagesOf("greet").Live.Evidence.Routing).To(Equal(stage.Count{Hits: 8, Total: 10}))
	})

	DescribeTable("is refused after a passing run, when",
		func(prepare func(), check, words string) {
			prepare()
			Expect(runCases()).To(Equal(gate.Pass))
			Expect(missingFor("greet")).To(lack(check, words))
		},
		Entry("the project names no release model", func() { write("skilldrill.yaml", "") }, "release model", "names none"),
		Entry("no case forbids the skill", func() { Expect(os.Remove("golden/no_skill.yaml")).To(Succeed()) }, "false triggers", "no case forbids it"),
		Entry("no case runs it", func() { Expect(os.Remove("skills/greet/cases.yaml")).To(Succeed()) }, "cases", "no skill or workflow case"),
		Entry("every case stubs it", func() {
			edit("skills/greet/cases.yaml", "input: {}", "input: {}, stubs: {greet: {data: {by: stub}}}")
		}, "executed", "stubbed it in every case"),
		Entry("builtin stubbed its prompt", func() {
			write("skilldrill.yaml", "release: {model: builtin}")
			writeManifest("greet", "output_schema: {properties: {by: {type: string}}}\nexecutor: {model: {prompt: Greet.}}")
			write("stubs.yaml", `model: [{text: '{"by": "stub"}'}]`)
		}, "executed", "stubbed its prompt"),
	)

	It("is refused when a workflow that uses the skill fails its case", func() {
		write("workflows/hello.yaml", "{name: hello, steps: [{id: s, skill: greet}]}")
		write("workflows/hello.cases.yaml", "{workflow: hello, cases: [{id: old, input: {}, expect: {output: {by: v0}}}]}")
		Expect(runCases()).To(Equal(gate.Fail))
		Expect(missingFor("greet")).To(lack("cases", "hello:old"))
	})

	It("uses up the number of a canary, even once another has displaced it", func() {
		shipGreet()
		writeGreet("1.1.0")
		Expect(runCases()).To(Equal(gate.Pass))
		promoteGreet(stage.Canary)
		writeGreet("1.2.0")
		Expect(runCases()).To(Equal(gate.Pass))
		promoteGreet(stage.Canary)
		writeGreet("1.1.0")
		edit(greetManifest, "by: v", "by: other")
		Expect(runCases()).To(Equal(gate.Pass))
		Expect(missingFor("greet")).To(lack("version", "released with other content"))
	})
})
