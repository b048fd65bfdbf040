package main

import (
	"net/http"
	"os"
	"os/exec"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/faults/modelstub"
)

func writeGated() {
	write("workflows/gated.yaml", "{name: gated, steps: [{id: ask, approval: 'Go on?'}, {id: say, skill: greet}]}")
}

var _ = Describe("A task that waits", func() {
	var w *workspace
	BeforeEach(func() {
		w = newGreeter()
		writeGated()
	})
	wait := func(flags ...string) {
		GinkgoHelper()
		Expect(w.start(append([]string{"gated", "--id", "a"}, flags...)...)).To(exitWith(exitNotMeasured))
	}
	approved := func(flags ...string) any {
		GinkgoHelper()
		return w.must(append([]string{"task", "approve", "a", "--format", "json"}, flags...)...).trace().Output
	}
	by := func(who string) OmegaMatcher { return HaveKeyWithValue("by", who) }

	DescribeTable("keeps its versions when they are", func(change func()) {
		wait()
		change()
		Expect(approved()).To(by("v1.0.0"))
		w.must("task", "replay", "a")
	},
		Entry("edited", func() {
			edit(greetManifest, "by: v", "by: edited")
			edit("workflows/gated.yaml", "id: say", "id: other")
		}),
		Entry("broken", func() { write(greetManifest, "{{{") }),
		Entry("deleted", func() {
			Expect(os.RemoveAll("skills")).To(Succeed())
			Expect(os.RemoveAll("workflows")).To(Succeed())
		}),
	)

	DescribeTable("keeps its release when another is", func(change func()) {
		Expect(os.RemoveAll("workflows")).To(Succeed())
		w.shipGreet("1.0.0", "1.0.1")
		writeGated()
		wait()
		Expect(os.RemoveAll("workflows")).To(Succeed())
		change()
		Expect(w.served("greet")).NotTo(Equal("v1.0.1"))
		Expect(approved()).To(by("v1.0.1"))
	},
		Entry("promoted", func() { w.shipGreet("1.0.2") }),
		Entry("rolled back to", func() { w.must("skill", "rollback", "greet") }),
	)

	DescribeTable("keeps the code of", func(tool, executor, file, code string) {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("SKILLDRILL_TEST_COMPLETE") == "" {
			Skip("needs " + tool)
		}
		write("go.mod", "module example.com/greeter\n\ngo 1.22\n")
		writeManifest("greet", "auth: {scope: read_only}\nexecutor: "+executor)
		write(file, code)
		wait()
		edit(file, "one", "two")
		Expect(w.served("greet")).To(Equal("two"))
		Expect(approved()).To(by("one"))
	},
		Entry("a Go program", "go", "{command: {go: ../../programs/greet}}", "programs/greet/main.go", "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Print(`{\"by\": \"one\"}`) }\n"),
		Entry("a Python script", "python3", "{command: {run: [python3, greet.py]}}", "skills/greet/greet.py", `print('{"by": "one"}')`),
	)

	It("keeps its environment", func() {
		other, own := newBackend(answering(`{"by": "other"}`)), newBackend(answering(`{"by": "own"}`))
		write("skilldrill.yaml", "default_environment: other\nenvironments: {other: {URL: '"+other.URL+"'}, own: {URL: '"+own.URL+"'}}")
		writeHTTPSkill("greet", "write", "")
		w.env["TOKEN"] = "token"
		wait("--env", "own")
		Expect(approved()).To(by("own"))
	})

	It("stays on its stubs", func() {
		remote := newBackend(answering(`{"by": "real"}`))
		writeHTTPSkill("greet", "write", "")
		write("stubs.yaml", "routes: [{skill: greet, replies: [{json: {by: stub}}]}]")
		wait("--stubs")
		Expect(approved()).To(by("stub"))
		Expect(remote.received()).To(BeEmpty())
	})

	DescribeTable("keeps its model's address, and gives it only a key that is named for it", func(named bool, key string) {
		e := serve(func(request modelstub.Request) modelstub.Reply {
			return modelstub.Reply{Text: "key " + strconv.Itoa(len(request.HTTP.Header.Get("Authorization")))}
		})
		writeManifest("greet", "executor: {model: {prompt: Greet}}")
		w.env["KEY"] = "sesame"
		wait("--model", "openai:stub", "--base-url", e.url)
		address := e.url + "/other"
		if named {
			address = e.url
		}
		Expect(approved("--base-url", address, "--api-key-env", "KEY")).To(HaveKeyWithValue("text", key))
	}, Entry(nil, true, "key 13"), Entry(nil, false, "key 0"))
})

var _ = Describe("A worker", func() {
	It("runs detached and approved tasks, and logs a line for each", func() {
		t := newTill()
		worker := t.inBackground("worker")
		t.refund("a", "--detach")
		Eventually(worker.output, patiently).Should(gbytes.Say("task a refund HUMAN_APPROVAL step send"))
		t.must("task", "approve", "a", "--detach")
		Eventually(worker.output, patiently).Should(gbytes.Say("task a refund DONE"))
		Expect(worker.stop()).To(Equal(exitPass))
		Expect(t.sent("amount")).To(Equal(1))
	})

	It("lets a call finish when it is stopped, and leaves the rest for the next", func() {
		t, release := newTill(), make(chan struct{})
		writeHTTPSkill("pay", "write", "")
		write("workflows/refund.yaml", read("workflows/refund.yaml")+"  - {id: again, skill: look, inputs: {order: 8}}\n")
		t.payWith(func(w http.ResponseWriter, r *http.Request) {
			<-release
			answering(`{}`)(w, r)
		})
		t.refund("a", "--detach")
		worker := t.inBackground("worker")
		Eventually(func() int { return t.sent("amount") }, patiently).Should(Equal(1))
		worker.interrupt()
		close(release)
		Expect(worker.stop()).To(Equal(exitPass))
		Expect(worker.output).To(gbytes.Say("left for the next worker"))
		Expect(t.sent("order")).To(Equal(1))
		t.inBackground("worker")
		Eventually(t.stateOf("a"), patiently).Should(Equal(task.Done))
		Expect([]int{t.sent("order"), t.sent("amount")}).To(Equal([]int{2, 1}))
	})

	It("follows a rollback while it runs", func() {
		w := newGreeter()
		w.shipGreet("1.0.0", "1.0.1")
		w.inBackground("worker")
		served := func() any {
			id := w.start("greet", "--detach").trace().ID
			Eventually(w.stateOf(id), patiently).Should(Equal(task.Done))
			return w.shown(id).Output
		}
		Expect(served()).To(HaveKeyWithValue("by", "v1.0.1"))
		w.must("skill", "rollback", "greet")
		Expect(served()).To(HaveKeyWithValue("by", "v1.0.0"))
	})
})
