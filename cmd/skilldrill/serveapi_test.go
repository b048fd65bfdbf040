package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("skilldrill serve, on stored tasks,", func() {
	const (
		store   = ".skilldrill/tasks.db"
		sending = `{"id": "t1", "workflow": "send", "input": {"to": "bo"}}`
		asking  = `{"id": "t1", "workflow": "twice", "input": {"to": "bo", "pin": "hush-4711"}}`
	)
	var (
		w       *workspace
		sent    atomic.Int64
		status  atomic.Int64
		holding sync.RWMutex // the backend answers only while this is free
	)
	BeforeEach(func() {
		sent.Store(0)
		status.Store(http.StatusOK)
		backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			sent.Add(1)
			holding.RLock()
			defer holding.RUnlock()
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(int(status.Load()))
			fmt.Fprint(w, `{"ok": true}`)
		}))
		DeferCleanup(backend.Close)
		w = newWorkspace()
		w.env["SKILLDRILL_TASK_KEY"] = "a key for these specs alone"
		schema := "input_schema: {type: object, required: [to], properties: {to: {type: string}, pin: {type: string, sensitive: true}}}\n"
		writeManifest("send", schema+"auth: {scope: write}\nside_effects: [a message]\nexecutor: {http: {url: '"+backend.URL+"'}}")
		write("workflows/twice.yaml", "name: twice\n"+schema+"steps:\n- {id: first, approval: 'Send to ${input.to}?'}\n- {id: second, approval: Really?}\n- {id: send, skill: send, inputs: {to: '${input.to}'}}\n")
	})
	hold := func() (release func()) {
		holding.Lock()
		release = sync.OnceFunc(holding.Unlock)
		DeferCleanup(release)
		return release
	}

	It("starts one task for 50 callers of one id, and refuses that id for another input", func() {
		s, statuses := w.serve(), make([]int, 50)
		var callers sync.WaitGroup
		for i := range statuses {
			callers.Go(func() {
				defer GinkgoRecover()
				statuses[i] = s.post("?wait=30s", sending).Status
			})
		}
		callers.Wait()
		counts := map[int]int{}
		for _, status := range statuses {
			counts[status]++
		}
		Expect(counts).To(Equal(map[int]int{202: 1, 200: 49}))
		Expect(s.post("", strings.Replace(sending, "bo", "cy", 1))).To(beAPIError(409, "another workflow, input"))
		Expect(sent.Load()).To(BeEquivalentTo(1))

		By("still giving the task once the project would refuse it")
		s.stop()
		edit("skills/send/manifest.yaml", "required: [to]", "required: [pin]")
		Expect(w.serve().post("", sending)).To(beTask(200, "DONE"))
	})

	It("gives the JSON of `task show` and `task list`", func() {
		s := w.serve()
		accepted := s.post("?wait=30s", asking)
		Expect(accepted).To(beTask(202, "HUMAN_APPROVAL"))
		Expect(accepted.Header.Get("Location")).To(Equal(apiTasks + "/t1"))
		Expect(s.post("?wait=30s", `{"workflow": "send", "input": {"to": "cy"}}`)).To(beTask(202, "DONE"))
		Eventually(func() string { return s.get("").Body }).ShouldNot(ContainSubstring(`"running"`))
		Expect(s.get("/t1").Body).To(Equal(w.must("task", "show", "t1", "--format", "json").Stdout))
		Expect(s.get("").Body).To(Equal(w.must("task", "list", "--format", "json").Stdout))
		Expect(s.get("?state=human_approval,FAILED").Tasks).To(ConsistOf(HaveField("ID", "t1")))
		Expect(s.get("?workflow=twice").Tasks).To(ConsistOf(HaveField("ID", "t1")))
		Expect(s.get("?limit=1")).To(And(HaveField("Tasks", HaveLen(1)), HaveField("More", true)))
	})

	It("keeps a question over a restart, and lets no answer land on a later one", func() {
		s := w.serve()
		first := s.post("?wait=30s", asking)
		s.stop()
		s = w.serve()
		Expect(s.answer(first, "happened")).To(beAPIError(409, "takes one of"))
		second := s.answer(first, "approve")
		Expect(second).To(beTask(200, "HUMAN_APPROVAL"))
		Expect(s.answer(first, "approve")).To(beAPIError(409, "has been answered"))
		form := url.Values{"question": {first.Question.ID}, "answer": {"approve"}, "by": {"ada"}, "note": {"typed with care"}}
		Expect(s.send("POST", "/tasks/stored/t1/answer", form.Encode(), "Content-Type", "application/x-www-form-urlencoded")).
			To(And(HaveField("Status", 409), HaveField("Body", contain("Nothing was changed", "typed with care", "Really?"))))
		Expect(sent.Load()).To(BeZero())
		done := s.answer(second, "approve")
		Expect(done).To(beTask(200, "DONE"))
		Expect(done.Acts).To(And(HaveLen(2), HaveEach(And(HaveField("By", "ada"), HaveField("Note", "checked")))))
		Expect(sent.Load()).To(BeEquivalentTo(1))
	})

	DescribeTable("shows a write in doubt with its sensitive inputs masked, and settles it", func(answer, state string, writes int) {
		status.Store(http.StatusInternalServerError)
		s := w.serve()
		doubt := s.post("?wait=30s", strings.Replace(asking, "twice", "send", 1))
		Expect(doubt.Question.Reason).To(Equal("in_doubt"))
		Expect(s.page("/tasks/stored/t1")).To(contain("It happened", "Send it again", "a message"))
		Expect([]string{doubt.Body, s.page("/tasks/stored/t1")}).To(HaveEach(And(ContainSubstring("pin"), Not(ContainSubstring("hush-4711")))))
		status.Store(http.StatusOK)
		Expect(s.answer(doubt, answer)).To(beTask(200, state))
		Expect(sent.Load()).To(BeEquivalentTo(writes))
	}, Entry("as having happened", "happened", "DONE", 1), Entry("by sending it again", "retry", "DONE", 2), Entry("by denial", "deny", "REJECTED", 1))

	It("retries a task that failed", func() {
		status.Store(http.StatusBadRequest)
		s := w.serve()
		Expect(s.post("?wait=30s", sending)).To(beTask(202, "FAILED"))
		status.Store(http.StatusOK)
		Expect(s.post("/t1/retry", `{"by": "ada", "from": "sned"}`)).To(beAPIError(409, `no step "sned"`))
		Expect(s.post("/t1/retry?wait=30s", `{"by": "ada"}`)).To(beTask(200, "DONE"))
	})

	It("streams a task's changes, until it is cancelled in the middle of a call", func() {
		s := w.serve()
		hold()
		s.post("", sending)
		Eventually(sent.Load).Should(BeEquivalentTo(1))
		Expect(s.get("/t1?wait=10ms")).To(beTask(200, "WAITING_SKILL"))
		response, err := http.Get(s.address + apiTasks + "/t1/watch")
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		Expect(response).To(HaveHTTPHeaderWithValue("Content-Type", "text/event-stream"))
		events := bufio.NewReader(response.Body)
		Expect(events.ReadString('\n')).To(Equal("event: task\n"))
		Expect(events.ReadString('\n')).To(And(HavePrefix("data: {"), ContainSubstring(`"state":"WAITING_SKILL"`)))
		Expect(s.post("/t1/cancel?wait=30s", `{"by": "ada"}`)).To(beTask(200, "CANCELLED"))
		Expect(io.ReadAll(events)).To(ContainSubstring(`"state":"CANCELLED"`))
		Expect(s.post("/t1/cancel", `{"by": "ada"}`)).To(beAPIError(409, "CANCELLED already"))
	})

	It("lets a call finish when it is stopped, and runs what it had accepted when it is back", func() {
		s, release := w.serve("--concurrency", "1"), hold()
		s.post("", sending)
		Eventually(sent.Load).Should(BeEquivalentTo(1))
		Expect(s.post("", strings.Replace(sending, "t1", "t2", 1))).To(beTask(202, "PENDING"))
		s.interrupt()
		release()
		s.stop()
		s = w.serve()
		Expect([]apiReply{s.get("/t1?wait=30s"), s.get("/t2?wait=30s")}).To(HaveEach(beTask(200, "DONE")))
		Expect(sent.Load()).To(BeEquivalentTo(2))
	})

	It("creates no store by being read, and takes up one that another process creates", func() {
		s := w.serve()
		Expect(s.get("").Tasks).To(BeEmpty())
		Expect(s.page("/tasks/stored")).To(ContainSubstring("no tasks here yet"))
		Expect(s.post("", `{"workflow": "send"}`).Status).To(Equal(422))
		Expect(store).NotTo(BeAnExistingFile())
		w.must("task", "start", "send", "--input", `{"to": "bo"}`, "--detach")
		Eventually(sent.Load).Should(BeEquivalentTo(1))
	})

	It("shows runs while the project file has a mistake, and takes tasks once it is mended", func() {
		write("skilldrill.yaml", "taks: {}")
		s := w.serve()
		Expect(s.page("/")).To(ContainSubstring("No run is stored yet"))
		Expect(s.page("/tasks/stored")).To(ContainSubstring("skilldrill.yaml:1"))
		Expect(s.post("", sending)).To(beAPIError(500, "skilldrill.yaml:1"))
		write("skilldrill.yaml", "{}")
		Expect(s.post("?wait=30s", sending)).To(beTask(202, "DONE"))
	})

	It("holds a task to the project's smoke test", func() {
		write("skilldrill.yaml", "tasks: {smoke_test: true}")
		writeGreet("1.0.0")
		write("skills/greet/cases.yaml", "cases: [{id: answers, input: {}, expect: {check: \"output.by == 'nobody'\"}}]")
		Expect(w.serve().post("", `{"workflow": "greet"}`)).To(beAPIError(422, "smoke test is FAIL"))
		Expect(store).NotTo(BeAnExistingFile())
	})

	It("changes and runs nothing with --read-only", func() {
		w.skilldrill("task", "start", "twice", "--id", "t1", "--input", `{"to": "bo"}`)
		w.must("task", "start", "send", "--id", "t2", "--input", `{"to": "bo"}`, "--detach")
		s := w.serve("--read-only")
		Expect([]apiReply{s.post("", sending), s.answer(s.get("/t1"), "approve"), s.post("/t1/cancel", `{"by": "ada"}`), s.post("/t1/retry", `{"by": "ada"}`)}).
			To(HaveEach(beAPIError(403, "read-only")))
		Expect(s.send("POST", "/tasks/stored/t1/cancel", "by=ada", "Content-Type", "application/x-www-form-urlencoded").Status).To(Equal(403))
		Expect(s.page("/tasks/stored/t1")).NotTo(ContainSubstring("<form"))
		Expect(s.page("/tasks")).To(MatchRegexp(`(?s)id="waiting".*>t1<.*id="unattended".*1 with work to do`))
		Expect(s.get("/t2?wait=700ms")).To(beTask(200, "PENDING"))
	})

	It("sits behind the guard, and cannot be framed", func() {
		const token = "sixteen characters or more"
		w.env[tokenVariable] = token
		s := w.serve()
		Expect(s.post("", sending)).To(beAPIError(401, "Bearer"))
		Expect(s.send("POST", apiTasks, sending, "Authorization", "Bearer "+token, "Origin", "https://elsewhere.example")).To(beAPIError(403, "another site"))
		Expect(s.send("POST", apiTasks, asking, "Authorization", "Bearer "+token).Status).To(Equal(202))
		Expect(s.send("GET", "/tasks/stored/t1", "", "Authorization", "Bearer "+token).Header.Get("Content-Security-Policy")).To(ContainSubstring("frame-ancestors 'none'"))
	})

	It("takes only a JSON content type", func() {
		Expect(w.serve().send("POST", apiTasks, sending, "Content-Type", "text/plain")).To(beAPIError(415, "application/json"))
	})

	DescribeTable("refuses", func(method, path, body string, status int, words string) {
		Expect(w.serve().send(method, apiTasks+path, body)).To(beAPIError(status, words))
		Expect(store).NotTo(BeAnExistingFile())
	},
		Entry("an unknown key", "POST", "", `{"workflw": "send"}`, 400, `"workflow"`),
		Entry("a repeated key", "POST", "", `{"workflow": "send", "workflow": "twice"}`, 400, "also given"),
		Entry("two values", "POST", "", sending+"{}", 400, "not JSON"),
		Entry("endless nesting", "POST", "", strings.Repeat("[", 500_000), 400, "not JSON"),
		Entry("a large body", "POST", "", `{"text": "`+strings.Repeat("a", 1<<20)+`"}`, 413, "too large"),
		Entry("an input that is no object", "POST", "", `{"workflow": "send", "input": [1]}`, 400, "JSON object"),
		Entry("a planner beside a workflow", "POST", "", `{"workflow": "send", "planner": "model"}`, 400, "names no workflow"),
		Entry("a bad wait, before it accepts anything", "POST", "?wait=soon", sending, 400, "duration"),
		Entry("a turn of nobody's", "POST", "", `{"text": "a", "history": [{"role": "usr", "content": "b"}]}`, 422, "turn 1"),
		Entry("an unknown workflow", "POST", "", `{"workflow": "twise"}`, 422, "twice"),
		Entry("an id that no address could hold", "POST", "", strings.Replace(sending, "t1", "a/b", 1), 422, "the id"),
		Entry("an answer to no question", "POST", "/t1/answer", `{"answer": "approve", "by": "ada"}`, 400, `"question"`),
		Entry("an unknown answer", "POST", "/t1/answer", `{"answer": "aprove"}`, 400, `"approve"`),
		Entry("an act by nobody", "POST", "/t1/cancel", `{}`, 400, `"by"`),
		Entry("an unknown task", "GET", "/t1/watch", "", 404, "no such task"),
		Entry("an unknown filter", "GET", "?stat=DONE", "", 400, `"state"`),
		Entry("an unknown state", "GET", "?state=DUNE", "", 400, `"DONE"`),
		Entry("another method", "GET", "/t1/cancel", "", 405, "POST"),
		Entry("another address", "GET", "/t1/other", "", 404, "no such address"),
	)

	It("shows a canary beside the live version, over the real tasks since it began", func() {
		w = newGreeter()
		w.shipGreet("1.0.0")
		writeGreet("1.1.0")
		w.must("run")
		w.must("skill", "promote", "greet", "--to", "canary", "--where", "tier=beta")
		s := w.serve()
		for _, tier := range []string{"beta", "free", "free", "beta", "free"} {
			Expect(s.post("?wait=30s", `{"workflow": "greet", "attributes": {"tier": "`+tier+`"}}`)).To(beTask(202, "DONE"))
		}
		w.must("task", "start", "greet", "--stubs")
		text := strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(s.page("/tasks"), " ")), " ")
		Expect(text).To(contain("over 5 tasks", "live 1.0.0 canary 1.1.0 Calls 3 2 ", "over all 6 tasks, less 1 that ran on stubs"))
	})
})
