package workflow_test

import (
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
)

var _ = Describe("a library", func() {
	DescribeTable("puts the step over the manifest, and that over the project", func(step string, seconds, retries int) {
		library, mistakes := load(workflow.Policy{Timeout: 20 * time.Second, Retries: 3}, "", file("main", `- {id: a, `+step+`}`))
		Expect(mistakes).To(BeEmpty())
		Expect(library.Find("main").Inner.Program.Nodes[0]).To(And(HaveField("Timeout", time.Duration(seconds)*time.Second), HaveField("Retries", retries)))
	},
		Entry("the project", "skill: safe", 20, 3),
		Entry("the manifest", "skill: tuned", 10, 1),
		Entry("the step", "skill: tuned, timeout_seconds: 5, max_retries: 0", 5, 0),
		Entry("but retries nothing that is not safe_retry", "skill: plain", 20, 0),
	)

	DescribeTable("works out the worst-case time", func(seconds int, lines ...string) {
		library := libraryOf(file("inner", `- {id: a, skill: plain}`, `- {id: b, skill: plain}`), file("main", lines...))
		Expect(library.Find("main").Inner.WorstCase).To(Equal(time.Duration(seconds) * time.Second))
	},
		Entry("of a sequence", 60, `- {id: a, skill: plain}`, `- {id: ok, approval: Sure?}`, `- {id: b, skill: plain}`),
		Entry("of retries, with backoff and jitter", 3*30+3+5, `- {id: a, skill: safe}`),
		Entry("of a fallback", 35, `- {id: a, skill: plain, timeout_seconds: 5, on_failure: {fallback: count}}`),
		Entry("of the slowest branch", 30, `- {id: b, branches: [{when: input.x, steps: [{id: x, skill: plain, timeout_seconds: 1}]}, {steps: [{id: y, skill: plain}]}]}`),
		Entry("of a group", 30, `- {id: g, parallel: [{id: a, skill: plain}, {id: b, skill: plain}]}`),
		Entry("of a group with a limit", 60, `- {id: g, limit: 1, parallel: [{id: a, skill: plain}, {id: b, skill: plain}]}`),
		Entry("of a group with a timeout", 7, `- {id: g, timeout_seconds: 7, parallel: [{id: a, skill: safe}]}`),
		Entry("of a workflow within", 60, `- {id: a, skill: inner}`),
	)

	It("picks the highest version that meets a constraint", func() {
		Expect(compiled(`- {id: a, skill: count}`, `- {id: b, skill: count, version: ^1.2}`).Program.Nodes).
			To(HaveExactElements(HaveField("Version", "2.0.0"), HaveField("Version", "1.4.0")))
	})

	It("puts a fallback in the place of a version that it lacks, and says so", func() {
		Expect(compiled(`- {id: a, skill: count, version: ^3, on_failure: {fallback: plain}}`).Program.Nodes).
			To(HaveExactElements(And(HaveField("ID", "a"), HaveField("StandsIn", "ran plain, because no version of count meets ^3"))))
	})

	It("knows every part of a composite skill, the workflow file that a manifest names included", func() {
		library, _ := load(workflow.DefaultPolicy(), "- {name: wrapper, description: d, executor: {workflow: inner}}",
			file("inner", `- {id: x, skill: send}`), file("main", `- {id: a, skill: wrapper}`))
		Expect(library.Find("main").Parts()).To(HaveExactElements(HaveField("Name", "main"), HaveField("Name", "wrapper"), HaveField("Name", "inner"), HaveField("Name", "send")))
		Expect(library.Find("main").Inner.Paths()).To(HaveExactElements("a", "a/x"))
		Expect(library.Workflows()).To(HaveExactElements("inner", "main", "wrapper"))
	})

	It("offers routers only the workflows that have a description", func() {
		library := libraryOf(file("shown", `- {id: a, skill: plain}`, "description: Does it."), file("hidden", `- {id: a, skill: plain}`))
		Expect([]bool{library.Find("shown").Hidden, library.Find("hidden").Hidden}).To(HaveExactElements(false, true))
	})

	It("runs a skill without its predecessors only to test it", func() {
		library := libraryOf()
		Expect(library.Alone(library.Find("publish"), false)).Error().To(MatchError(ContainSubstring("cannot run alone")))
		Expect(library.Alone(library.Find("publish"), true)).To(HaveField("Steps", HaveLen(1)))
	})

	It("tells case files from workflows", func() {
		library := libraryOf(file("main", `- {id: a, skill: plain}`))
		dir := filepath.Dir(library.Find("main").Source.Path)
		cases := filepath.Join(dir, "main.cases.yaml")
		Expect(os.WriteFile(cases, []byte("cases: []"), 0o600)).To(Succeed())
		Expect(workflow.CaseFiles(dir)).To(HaveExactElements(cases))
		Expect(workflow.Load(libraryOf().Catalogue, workflow.DefaultPolicy(), dir, dir)).To(HaveField("Workflows()", HaveExactElements("main")))
	})

	It("lets a stored task go on with a test for a status that a new task is refused for", func() {
		library, mistakes := load(workflow.DefaultPolicy(), "",
			file("main", `- {id: a, skill: count}`, `- {id: b, skill: plain, when: "a.output.status == 'failed'"}`))
		Expect(mistakes).To(HaveExactElements(ContainSubstring(`is never "failed"`)))
		stored := library.ForStoredTask(map[string][]*workflow.Skill{"main": library.Versions("main")})
		Expect(stored.Find("main").Runnable()).To(Succeed())
	})

	Describe("given a model's plan", func() {
		plan := func(steps string) (*workflow.Workflow, error) {
			return libraryOf().Plan([]byte(`{"steps": [`+steps+`]}`), []string{"count", "say", "send", "publish"})
		}

		DescribeTable("checks it as it does a file", func(steps, want string) {
			Expect(plan(steps)).Error().To(MatchError(HavePrefix("plan:1: " + want)))
		},
			Entry("a skill that was not on offer", `{"id": "a", "skill": "plain"}`, `step a: unknown skill "plain"`),
			Entry("a type", `{"id": "a", "skill": "count"}, {"id": "b", "skill": "say", "inputs": {"text": "${a.output.data.total}"}}`, "step b: text: say takes string"),
			Entry("a cycle", `{"id": "a", "skill": "count", "depends_on": ["a"]}`, "step a: cycle"),
			Entry("a predecessor", `{"id": "a", "skill": "publish"}`, "step a: publish must come after count"),
			Entry("a retry of a write", `{"id": "a", "skill": "send", "max_retries": 2}`, "step a: send is not safe_retry"),
			Entry("a step that is only a name", `"count"`, "a step needs an id"),
		)

		It("plans again when a step fails", func() {
			Expect(plan(`{"id": "a", "skill": "count"}`)).To(HaveField("Program.Nodes", HaveEach(HaveField("OnFailure", task.Replan))))
		})

		It("takes no steps to mean that no skill fits", func() {
			Expect(plan("")).To(BeNil())
		})
	})
})
