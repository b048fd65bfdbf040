package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Releasing a version", func() {
	var w *workspace
	BeforeEach(func() { w = newGreeter() })
	usersOf := func(version string, among int) (users []string) {
		GinkgoHelper()
		args := []string{"skill", "which", "greet"}
		for i := range among {
			args = append(args, fmt.Sprint("user-", i))
		}
		for line := range strings.Lines(w.must(args...).Stdout) {
			if fields := strings.Fields(line); fields[1] == version {
				users = append(users, fields[0])
			}
		}
		return users
	}

	It("goes from a refusal through canary to live, and back", func() {
		w.shipGreet("1.0.0")
		writeGreet("1.1.0")
		before := textUnder(".releases")
		missing := w.promote("greet").missing()
		Expect(missing).To(lack("run", "it measured greet@1.0.0, not 1.1.0"))
		w.obey(missing)
		w.must("skill", "promote", "greet", "--dry-run")
		Expect(textUnder(".releases")).To(Equal(before))
		Expect(w.served("greet")).To(Equal("v1.0.0"))
		Expect(w.served("greet", "--use", "greet@1.1.0")).To(Equal("v1.1.0"))

		w.must("skill", "promote", "greet")
		in, out := usersOf("1.1.0", 100)[0], usersOf("1.0.0", 100)[0]
		Expect(w.served("greet", "--user", in)).To(Equal("v1.1.0"))
		Expect(w.served("greet", "--user", out)).To(Equal("v1.0.0"))
		Expect(w.served("greet")).To(Equal("v1.0.0"))

		w.must("skill", "promote", "greet", "--by", "ana")
		Expect(w.served("greet", "--user", out)).To(Equal("v1.1.0"))
		Expect(w.must("skill", "status").Stdout).To(contain("1.1.0", "live", "routing 10/10", "cases 1/1", "ana"))

		w.must("skill", "rollback", "greet", "--reason", "too curt")
		Expect(w.served("greet", "--user", in)).To(Equal("v1.0.0"))
		Expect(read(greetManifest)).To(ContainSubstring("1.1.0"))
		Expect(w.must("skill", "status", "greet").Stdout).To(contain("rolled back", "too curt"))
	})

	It("leaves a hidden SKILL.md out of --all, and refuses it by name", func() {
		write("skills/manual/SKILL.md", "---\nname: manual\ndescription: By hand.\ndisable-model-invocation: true\n---\n")
		w.must("run")
		Expect(w.must("skill", "promote", "--all", "--dry-run").Stdout).To(And(contain("greet"), Not(contain("manual"))))
		Expect(w.promote("manual").missing()).To(lack("routing", "hidden"))
	})

	It("does not rest on a run with --no-model, and asks for one that counts", func() {
		onModel(serve(perfect), "")
		Expect(w.skilldrill("run", "--no-model").Stdout).To(contain("not measured"))
		missing := w.promote("greet").missing()
		Expect(missing).To(lack("run", "made with --no-model"))
		w.obey(missing)
		w.must("skill", "promote", "greet")
	})

	It("does not take - among users for a user", func() {
		Expect(w.skilldrill("skill", "which", "greet", "ana", "-")).To(beRefused("- alone"))
	})

	Describe("as a canary", func() {
		BeforeEach(func() {
			w.shipGreet("1.0.0")
			writeGreet("1.1.0")
			w.must("run")
		})

		It("takes about 10% of 10,000 users, always the same, and keeps them at 20% with no new run", func() {
			w.must("skill", "promote", "greet")
			tenth := usersOf("1.1.0", 10_000)
			Expect(len(tenth)).To(BeNumerically("~", 1000, 100))
			Expect(usersOf("1.1.0", 10_000)).To(Equal(tenth))
			Expect(os.RemoveAll(".skilldrill")).To(Succeed())
			w.must("skill", "promote", "greet", "--share", "20%")
			fifth := map[string]bool{}
			for _, user := range usersOf("1.1.0", 10_000) {
				fifth[user] = true
			}
			Expect(len(fifth)).To(BeNumerically("~", 2000, 130))
			Expect(tenth).To(HaveEach(Satisfy(func(user string) bool { return fifth[user] })))
			Expect(w.promote("greet").missing()).To(lack("run", "there is no run"))
		})

		It("takes requests by an attribute or an input, and keeps the condition when a share is added", func() {
			w.must("skill", "promote", "greet", "--where", "region=eu,uk")
			Expect(w.served("greet", "--attribute", "region=uk")).To(Equal("v1.1.0"))
			Expect(w.served("greet", "--input", `{"region": "eu"}`)).To(Equal("v1.1.0"))
			Expect(w.served("greet", "--attribute", "region=us")).To(Equal("v1.0.0"))
			w.must("skill", "promote", "greet", "--share", "50%")
			Expect(usersOf("1.1.0", 100)).To(BeEmpty())
			Expect(w.served("greet", "--attribute", "region=uk")).To(Equal("v1.0.0"))
		})

		It("ends on a rollback, after which no earlier run counts for it", func() {
			early := latestRecord().ID
			w.must("skill", "promote", "greet", "--share", "100%")
			Expect(w.served("greet")).To(Equal("v1.1.0"))
			w.must("skill", "rollback", "greet")
			Expect(w.served("greet")).To(Equal("v1.0.0"))
			missing := w.promote("greet").missing()
			Expect(missing).To(lack("run", "rolled back since"))
			w.obey(missing)
			w.must("skill", "promote", "greet")
			Expect(w.promote("greet", "--run", early).missing()).To(lack("run", "rolled back since"))
		})
	})

	It("keeps the last few, and an older one that a step pins", func() {
		write("skilldrill.yaml", "release: {model: builtin, keep: 2}\n")
		write("workflows/old.yaml", "{name: old, steps: [{id: s, skill: greet, version: '~1.0'}]}")
		w.shipGreet("1.0.0", "1.1.0", "1.2.0", "1.3.0")
		Expect(filepath.Glob(".releases/kept/greet/*")).To(ConsistOf(contain("1.0.0_"), contain("1.2.0_"), contain("1.3.0_")))
		Expect(w.served("old")).To(Equal("v1.0.0"))
		Expect(w.served("greet")).To(Equal("v1.3.0"))
		Expect(w.skilldrill("skill", "rollback", "greet", "--to", "1.1.0")).To(beRefused("not an earlier version", "1.2.0"))
		w.must("skill", "rollback", "greet", "--to", "1.0.0")
		Expect(w.served("greet")).To(Equal("v1.0.0"))
	})

	It("takes a step's fallback while no released version meets its constraint, or none is left", func() {
		writeManifest("plain", "executor: {transform: {by: plain}}")
		write("workflows/next.yaml", "{name: next, steps: [{id: s, skill: greet, version: '>=1.1', on_failure: {fallback: plain}}]}")
		write("workflows/any.yaml", "{name: any, steps: [{id: s, skill: greet}]}")
		w.shipGreet("1.0.0")
		writeGreet("1.1.0")
		Expect(w.served("next")).To(Equal("plain"))
		w.ship("greet")
		Expect(w.served("next")).To(Equal("v1.1.0"))
		w.must("skill", "rollback", "greet")
		Expect(w.must("skill", "rollback", "greet").Stdout).To(contain("no version is live", "any cannot run now"))
		Expect(w.served("next")).To(Equal("plain"))
		Expect(w.start("any")).To(beRefused("no version of greet is released"))
		Expect(w.start("greet")).To(beRefused("greet was withdrawn by a rollback"))
		Expect(w.skilldrill("skill", "status")).To(failWith("real tasks cannot run it"))
	})

	It("asks a breaking change for its bump, and lets it out with the workflow that was adapted to it", func() {
		write("workflows/hello.yaml", "{name: hello, description: The hello skill., steps: [{id: s, skill: greet, inputs: {mood: calm}}]}")
		write("workflows/hello.cases.yaml", "{workflow: hello, cases: [{id: runs, input: {}}]}")
		writeCases(10, "hello")
		edit(greetManifest, "executor", "input_schema: {properties: {mood: {enum: [calm, glad]}}}\nexecutor")
		w.ship("--all")
		edit(greetManifest, "calm, ", "")
		edit(greetManifest, "version: 1.0.0", "version: 1.1.0")
		Expect(w.skilldrill("skill", "diff", "greet")).To(failWith("needs version 2.0.0", "breaks hello/s"))
		Expect(w.promote("greet").missing()).To(lack("version", "major", "2.0.0"))
		edit(greetManifest, "1.1.0", "2.0.0")
		edit(greetManifest, "v1.0.0", "v2.0.0")
		edit("workflows/hello.yaml", "inputs: {mood: calm}", "version: ^2, inputs: {mood: '${input.mood}'}")
		edit("workflows/hello.cases.yaml", "input: {}", "input: {mood: glad}")
		w.must("run")
		Expect(w.promote("greet", "--to", "live").missing()).To(lack("workflows", "hello"))
		Expect(w.promote("hello", "--to", "live").missing()).To(lack("workflows", "hello"))
		w.ship("greet", "hello")
		Expect(w.served("hello", "--input", `{"mood": "glad"}`)).To(Equal("v2.0.0"))
	})

	It("takes a lower version that lies beside a higher one, by the command that it prints", func() {
		write("skills/greet2/manifest.yaml", strings.ReplaceAll(read(greetManifest), "1.0.0", "2.0.0"))
		w.must("run")
		w.obey(w.promote("greet@1.0.0").missing())
		w.must("skill", "promote", "greet@1.0.0", "--to", "live")
		Expect(w.served("greet")).To(Equal("v1.0.0"))
	})

	It("runs nothing else under only_promoted", func() {
		write("skilldrill.yaml", "release: {model: builtin, only_promoted: true}\n")
		Expect(w.start("greet")).To(beRefused("greet"))
		w.ship("greet")
		Expect(w.served("greet")).To(Equal("v1.0.0"))
	})

	It("is for one environment, on runs from there or from measured_in", func() {
		write("skilldrill.yaml", "release: {model: builtin}\nenvironments: {staging: {A: a}, production: {A: b}}\n")
		w.must("run", "--env", "staging")
		Expect(w.promote("greet")).To(beRefused("--env"))
		Expect(w.promote("greet", "--env", "production").missing()).To(lack("run", "stale"))
		edit("skilldrill.yaml", "builtin", "builtin, measured_in: staging")
		w.must("skill", "promote", "greet", "--env", "production", "--to", "live")
		Expect(stagesOf("greet", "production").Live.Evidence.Environment).To(Equal("staging"))
		writeGreet("1.1.0")
		w.obey(w.promote("greet", "--env", "production").missing())
		w.must("skill", "promote", "greet", "--env", "staging", "--to", "live")
		Expect(w.served("greet", "--env", "staging")).To(Equal("v1.1.0"))
		Expect(w.served("greet", "--env", "production")).To(Equal("v1.0.0"))
		Expect(w.start("greet")).To(beRefused("--env"))
		Expect(w.must("skill", "status").Stdout).To(contain("staging", "production"))
	})

	It("moves several together or not at all, and loses none that move at once", func() {
		names := []string{"alpha", "bravo", "delta", "gamma", "omega"}
		for _, name := range names {
			write("skills/"+name+"/SKILL.md", "---\nname: "+name+"\ndescription: The "+name+" skill.\n---\n")
		}
		writeCases(10, names[1:]...)
		w.must("run")
		Expect(w.promote("--all").missing()).To(lack("routing", "expect: alpha"))
		Expect(".releases").NotTo(BeADirectory())
		var all sync.WaitGroup
		for _, name := range names[1:] {
			all.Go(func() {
				defer GinkgoRecover()
				w.must("skill", "promote", name, "--to", "live")
			})
		}
		all.Wait()
		for _, name := range names[1:] {
			Expect(stagesOf(name, "").IsLive()).To(BeTrue(), name)
		}
		w.must("skill", "status")
	})
})
