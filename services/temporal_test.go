//go:build unix

package services_test

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	mathrand "math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
)

// fleet is a project on a queue of its own, and the backend that counts its writes.
type fleet struct {
	project

	mu     sync.Mutex
	hear   func(path string)
	ledger map[string]int // by path: /TASK/STEP
}

const fleetPatience = 3 * time.Minute

// patienceFor allows for the tasks that pile up while workers are killed. They all need one lock, so they end one by one.
func patienceFor(kills int) time.Duration { return fleetPatience + time.Duration(kills)*5*time.Second }

func killsWanted(usually int) int {
	kills, err := strconv.Atoi(cmp.Or(os.Getenv("SKILLDRILL_TEST_KILLS"), strconv.Itoa(usually)))
	Expect(err).NotTo(HaveOccurred())
	return kills
}

func newFleet() *fleet {
	const store = "{temporal: {address: %q, queue: %s, takeover_seconds: 2}}"
	return newFleetOn(fmt.Sprintf(store, addressOf("SKILLDRILL_TEST_TEMPORAL"), rand.Text()))
}

func newFleetOn(store string) *fleet {
	f := &fleet{project: project(GinkgoT().TempDir()), ledger: map[string]int{}}
	f.onCall(func(string) { time.Sleep(mathrand.N(80 * time.Millisecond)) })
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		if r.Method == http.MethodPost {
			f.ledger[r.URL.Path]++
		}
		hear := f.hear
		f.mu.Unlock()
		hear(r.URL.Path)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"ok": true}`)
	}))
	DeferCleanup(backend.Close)
	f.write("skilldrill.yaml", "skills: [skills.yaml]\nworkflows: [pay.yaml, refund.yaml]\ntasks: "+store)
	f.write("refund.yaml", refundWorkflow)
	f.write("skills.yaml", strings.ReplaceAll(`skills:
- {name: look, description: Reads., auth: {scope: read_only}, runtime: {retry_policy: safe_retry}, executor: {http: {method: GET, url: URL}}}
- {name: send, description: Writes., auth: {scope: write}, side_effects: [sends], executor: {http: {url: URL}}}
`, "URL", `"`+backend.URL+`/${input.task}/${input.step}"`))
	f.write("pay.yaml", `name: pay
steps:
- {id: a, skill: look, inputs: {task: "${input.task}", step: a}}
- {id: b, skill: send, inputs: {task: "${input.task}", step: b}}
- {id: c, skill: look, inputs: {task: "${input.task}", step: c}, resource_lock: db, timeout_seconds: 2}
- {id: d, skill: send, inputs: {task: "${input.task}", step: d}}
`)
	return f
}

// onCall sets what hears each request before it is answered.
func (f *fleet) onCall(hear func(path string)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.hear = hear
}

func (f *fleet) writes() map[string]int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return maps.Clone(f.ledger)
}

func (f *fleet) spawn(args ...string) *gexec.Session {
	GinkgoHelper()
	path, err := binary()
	Expect(err).NotTo(HaveOccurred())
	command := exec.Command(path, args...)
	command.Dir = string(f.project)
	session, err := gexec.Start(command, nil, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { session.Kill().Wait(fleetPatience) })
	return session
}

func (f *fleet) do(args ...string) *gexec.Session { return f.spawn(args...).Wait(fleetPatience) }

func (f *fleet) submit(workflow, id string) {
	GinkgoHelper()
	Expect(f.do("task", "start", workflow, "--id", id, "--input", `{"task": "`+id+`"}`, "--detach")).To(gexec.Exit(0))
}

type listedTask struct{ ID, State, Step, Reason string }

func (f *fleet) list() []listedTask {
	GinkgoHelper()
	listing := f.do("task", "list", "--format", "json", "--limit", "100000")
	Expect(listing).To(gexec.Exit(0))
	var found struct{ Tasks []listedTask }
	Expect(json.Unmarshal(listing.Out.Contents(), &found)).To(Succeed())
	return found.Tasks
}

var _ = Describe("workers on Temporal", func() {
	It("send no write twice and lose no task, when they are killed at random", func() {
		f, kills := newFleet(), killsWanted(8)
		workers, expected := []*gexec.Session{f.spawn("worker"), f.spawn("worker")}, map[string]int{}
		for kill := range kills {
			for i := range 2 {
				id := fmt.Sprintf("t%d-%d", kill, i)
				f.submit("pay", id)
				expected["/"+id+"/b"], expected["/"+id+"/d"] = 1, 1
			}
			time.Sleep(mathrand.N(400 * time.Millisecond))
			victim := mathrand.N(len(workers))
			workers[victim].Kill().Wait(fleetPatience)
			workers[victim] = f.spawn("worker")
		}

		By("answering each write in doubt from the backend's ledger")
		doubts := map[string]string{}
		Eventually(func() []listedTask {
			tasks := f.list()
			for _, t := range tasks {
				if path := "/" + t.ID + "/" + t.Step; t.State == "HUMAN_APPROVAL" && doubts[path] == "" {
					Expect(t.Reason).To(Equal("in_doubt"))
					doubts[path] = "--send-again"
					if f.writes()[path] > 0 {
						doubts[path] = "--happened"
					}
					Expect(f.do("task", "approve", t.ID, doubts[path], "--detach")).To(gexec.Exit(0))
				}
			}
			return tasks
		}, patienceFor(kills), time.Second/2).Should(And(HaveLen(2*kills), HaveEach(HaveField("State", "DONE"))))
		Expect(f.writes()).To(Equal(expected))
		AddReportEntry("counts", fmt.Sprintf("%d kills, %d tasks, %d writes, %d in doubt", kills, 2*kills, len(expected), len(doubts)))
	})

	It("send nothing when they wake to find that their task was taken over", func() {
		f, reading, frozen := newFleet(), make(chan struct{}), make(chan struct{})
		// A signal takes a moment to land, so the first read gets no reply until the task has been taken over.
		var heard atomic.Bool
		thaw := sync.OnceFunc(func() { close(frozen) })
		defer thaw()
		f.onCall(func(string) {
			if !heard.Swap(true) {
				close(reading)
				<-frozen
			}
		})
		sleeper := f.spawn("worker")
		f.submit("pay", "t")
		Eventually(reading, fleetPatience).Should(BeClosed())
		sleeper.Signal(syscall.SIGSTOP)
		f.spawn("worker")
		Eventually(f.list, fleetPatience, time.Second/2).Should(ConsistOf(HaveField("State", "DONE")))
		thaw()
		sleeper.Signal(syscall.SIGCONT)
		Eventually(sleeper.Err, fleetPatience).Should(gbytes.Say("another worker has taken the task over"))
		Expect(sleeper.Terminate().Wait(fleetPatience).Err).To(gbytes.Say("stopped"))
		Expect(f.writes()).To(Equal(map[string]int{"/t/b": 1, "/t/d": 1}))
	})

	It("can be `serve`, which runs, lists, cancels and retries a task over HTTP", func() {
		f, hold, held := newFleet(), make(chan struct{}), make(chan struct{})
		var first sync.Once
		f.onCall(func(path string) {
			if path == "/stuck/b" {
				first.Do(func() { close(held) })
				<-hold
			}
		})
		DeferCleanup(func() { close(hold) })
		address := f.serve()
		Expect(submitTo(address, "", `{"id": "t", "workflow": "pay", "input": {"task": "t"}}`)).To(Equal("DONE"))
		f.submit("pay", "stuck")
		Eventually(held, fleetPatience).Should(BeClosed())
		Expect(submitTo(address, "/stuck/cancel", `{"by": "ada"}`)).To(Equal("CANCELLED"))
		Eventually(func() (*http.Response, error) { return http.Get(address + "/tasks/stored?state=in_doubt") }, fleetPatience, time.Second/4).
			Should(HaveHTTPBody(And(ContainSubstring("write in doubt: b"), Not(ContainSubstring(`/tasks/stored/t"`)))))
		Expect(submitTo(address, "/stuck/retry", `{"by": "ada", "acts": 1}`)).To(Equal("HUMAN_APPROVAL"))
		Expect(f.writes()).To(Equal(map[string]int{"/t/b": 1, "/t/d": 1, "/stuck/b": 1}))
	})

	It("are named as what is missing, while a task can be shown and cancelled without them", func() {
		f := newFleet()
		started := f.do("task", "start", "pay", "--id", "t", "--input", `{"task": "t"}`)
		Expect(started).To(gexec.Exit(3))
		Expect(started.Err).To(gbytes.Say("no worker polls the queue"))
		Expect(f.do("task", "cancel", "t").Out).To(gbytes.Say("CANCELLED"))
		Expect(f.do("task", "show", "t").Out).To(gbytes.Say("CANCELLED"))
		Expect(f.writes()).To(BeEmpty())
	})
})
