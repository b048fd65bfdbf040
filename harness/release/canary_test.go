package release_test

import (
	"context"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/release"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/harness/tasks"
)

// runTasks runs real tasks of a skill or workflow, and then hands each to then. greet fails when n is 0.
func runTasks(count int, name string, n int, then ...func(*tasks.Service, string)) {
	GinkgoHelper()
	ctx := context.Background()
	service, err := tasks.New(tasks.Options{Getenv: noVariables, Programs: func() *executor.Programs { return nil }})
	Expect(err).NotTo(HaveOccurred())
	defer service.Close()
	Expect(service.OpenStore(ctx)).To(Succeed())
	for range count {
		prepared, err := service.Prepare(ctx, tasks.Submission{Request: engine.Request{Name: name, Input: map[string]any{"n": n}}})
		Expect(err).NotTo(HaveOccurred())
		Expect(service.Accept(ctx, prepared)).Error().NotTo(HaveOccurred())
		Expect(service.Resume(ctx, prepared.ID)).Error().NotTo(HaveOccurred())
		for _, act := range then {
			act(service, prepared.ID)
		}
	}
}

var _ = Describe("A canary's real tasks", func() {
	version := func(number string) {
		writeManifest("greet", "version: "+number+"\nexecutor: {transform: {by: \"${10 / input.n}\"}}")
		write("skills/greet/cases.yaml", "cases: [{id: answers, input: {n: 1}}]")
	}
	canary := func(number string) {
		GinkgoHelper()
		version(number)
		Expect(runCases()).To(Equal(gate.Pass))
		promoteToAll()
	}
	status := func() (sound bool, check release.Check) {
		GinkgoHelper()
		all, err := release.StatusOf(context.Background(), openProject(), []string{"greet"}, true)
		Expect(err).NotTo(HaveOccurred())
		Expect(all[0].Skills[0].Checks).To(ContainElement(HaveField("Name", "real tasks"), &check))
		return release.Sound(all), check
	}
	expectStatus := func(want gate.Status, words string) {
		GinkgoHelper()
		sound, check := status()
		Expect(check).To(And(HaveField("Status", want), HaveField("Detail", ContainSubstring(words))))
		Expect(sound).To(Equal(want != gate.Fail))
	}
	BeforeEach(func() {
		enterGreeter()
		write("workflows/covered.yaml", `{name: covered, steps: [{id: s, skill: greet, inputs: "${input}", on_failure: skip_and_notify}]}`)
		write("workflows/asking.yaml", `{name: asking, steps: [{id: s, skill: greet, inputs: "${input}", on_failure: escalate}]}`)
		write("workflows/later.yaml", `{name: later, steps: [{id: s, skill: greet, inputs: {n: 1}}], output: {x: "${1 / input.n}"}}`)
	})

	DescribeTable("keep it from going live, and fail the status, when they mostly fail", func(name string) {
		canary("1.0.0")
		runTasks(4, name, 0)
		runTasks(1, name, 1)
		Expect(missingFor("greet")).To(lack("real tasks", "1 of 5 real tasks", "mostly fails"))
		sound, check := status()
		Expect(sound).To(BeFalse())
		Expect(check.Command).To(Equal("skilldrill skill rollback greet"))
	}, Entry("as tasks of their own", "greet"), Entry("as a step that its workflow does without", "covered"))

	DescribeTable("are compared with the live version's", func(liveFailures int, want gate.Status, words string) {
		version("1.0.0")
		shipGreet()
		runTasks(20-liveFailures, "greet", 1)
		runTasks(liveFailures, "greet", 0)
		canary("1.0.1")
		runTasks(6, "greet", 1)
		runTasks(4, "greet", 0)
		expectStatus(want, words)
		Expect(missingFor("greet")).To(HaveLen(map[gate.Status]int{gate.Fail: 1}[want]))
	}, Entry("and are worse", 0, gate.Fail, "significantly worse"), Entry("and are alike", 6, gate.Pass, "live 1.0.0 in 14 of 20"))

	deny := func(s *tasks.Service, id string) {
		Expect(s.Decide(context.Background(), id, durable.Decision{Answer: task.Deny})).Error().NotTo(HaveOccurred())
	}
	cancel := func(s *tasks.Service, id string) {
		Expect(s.Cancel(context.Background(), id, "ana", "")).Error().NotTo(HaveOccurred())
	}
	waitDenyAndCancel := func(name string, n int) {
		runTasks(1, name, n)
		runTasks(1, name, n, deny)
		runTasks(1, name, n, cancel)
	}
	asWorkflow := func(steps string) {
		Expect(os.RemoveAll("skills/greet")).To(Succeed())
		writeManifest("other", "internal: true\nexecutor: {transform: {by: \"${10 / input.n}\"}}")
		write("workflows/greet.yaml", `{name: greet, description: Greets., steps: [`+steps+`]}`)
		write("workflows/greet.cases.yaml", "{workflow: greet, cases: [{input: {n: 1}}]}")
		Expect(runCases()).To(Equal(gate.Pass))
		promoteToAll()
	}

	It("leave out those that ran other content", func() {
		version("1.0.0")
		edit(greetManifest, "10 /", "20 /")
		runTasks(3, "greet", 0)
		canary("1.0.0")
		expectStatus(gate.Warn, "no real task")
		promoteGreet(stage.Live)
	})

	It("count a step's failure that went to a person, and its success in a task that did", func() {
		write("workflows/sure.yaml", `{name: sure, steps: [{id: s, skill: greet, inputs: {n: 1}}, {id: a, approval: "Sure?"}]}`)
		canary("1.0.0")
		waitDenyAndCancel("asking", 0)
		Expect(missingFor("greet")).To(lack("real tasks", "0 of 3 real tasks", "mostly fails"))
		waitDenyAndCancel("sure", 1)
		expectStatus(gate.Pass, "3 of 6")
	})

	It("count a workflow's failure that went to a person, but not an approval that was withheld", func() {
		asWorkflow(`{id: a, when: input.n == 2, approval: "Sure?"}, {id: s, skill: other, inputs: "${input}", on_failure: escalate}`)
		waitDenyAndCancel("greet", 2)
		expectStatus(gate.Warn, "no real task")
		waitDenyAndCancel("greet", 0)
		expectStatus(gate.Fail, "0 of 3")
	})

	It("let one that fails go to fewer users, and not to more", func() {
		aim := func(percent int, regions ...string) []release.Check {
			rollout := stage.Rollout{Share: new(golden.OutOf(percent, 100))}
			if len(regions) > 0 {
				rollout.Where = map[string][]string{"region": regions}
			}
			return askFor(release.Request{Skills: []string{"greet"}, Rollout: rollout})
		}
		canary("1.0.0")
		runTasks(3, "greet", 0)
		Expect(aim(10, "eu")).To(BeEmpty())
		Expect(aim(100)).To(lack("real tasks", "mostly fails"))
		Expect(aim(5, "eu", "us")).To(lack("real tasks", "mostly fails"))
	})

	It("do not blame a step for what failed after it", func() {
		canary("1.0.0")
		runTasks(4, "later", 0)
		expectStatus(gate.Warn, "other steps")
		promoteGreet(stage.Live)
	})

	It("do not count a fail step against its workflow", func() {
		asWorkflow(`{id: s, when: input.n == 0, fail: No}`)
		runTasks(4, "greet", 0)
		expectStatus(gate.Warn, "0 of 4")
	})

	It("hold up a promotion, but not the status, while the only one has failed", func() {
		canary("1.0.0")
		runTasks(1, "greet", 0)
		Expect(missingFor("greet")).To(lack("real tasks", "too few"))
		expectStatus(gate.Warn, "too few")
	})

	It("count a workflow that goes on without its step as worse than one that needs not", func() {
		asWorkflow(`{id: s, skill: other, inputs: {n: 1}}`)
		promoteGreet(stage.Live)
		runTasks(5, "greet", 0)
		edit("workflows/greet.yaml", "inputs: {n: 1}", `inputs: "${input}", on_failure: skip_and_notify`)
		Expect(runCases()).To(Equal(gate.Pass))
		promoteToAll()
		runTasks(5, "greet", 0)
		expectStatus(gate.Fail, "significantly worse")
	})

	It("count those whose input it refused as a step", func() {
		version("1.0.0")
		edit(greetManifest, "executor:", "input_schema: {properties: {n: {minimum: 1}}}\nexecutor:")
		write("workflows/passing.yaml", `{name: passing, steps: [{id: s, skill: greet, inputs: "${input}"}]}`)
		Expect(runCases()).To(Equal(gate.Pass))
		promoteToAll()
		runTasks(3, "passing", 0)
		Expect(missingFor("greet")).To(lack("real tasks", "0 of 3 real tasks", "mostly fails"))
	})

	DescribeTable("hold up a promotion that does not name the store that they went to", func(suffix, flag string) {
		canary("1.0.0")
		runTasks(1, "greet", 1)
		Expect(os.Rename(".skilldrill/.task-versions", ".skilldrill/.task-versions"+suffix)).To(Succeed())
		Expect(missingFor("greet")).To(lack("real tasks", flag))
		expectStatus(gate.Warn, flag)
		write("skilldrill.yaml", read("skilldrill.yaml")+"\ntasks: {store: .skilldrill/tasks.db}")
		expectStatus(gate.Pass, "1 of 1")
	}, Entry("on Temporal", "-temporal", "--temporal"), Entry("in another file", "-other.db", "other.db"))

	It("hold up a promotion when their store cannot be read", func() {
		canary("1.0.0")
		Expect(os.WriteFile(".skilldrill/tasks.db", []byte("not a database, and long enough to tell"), 0o600)).To(Succeed())
		Expect(missingFor("greet")).To(lack("real tasks", "cannot be read"))
		expectStatus(gate.Warn, "cannot be read")
	})
})
