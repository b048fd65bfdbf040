//go:build unix

package services_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
)

// shop is a project of orders, whose backend keeps a ledger and ignores idempotency keys.
type shop struct {
	project
	binary  string
	backend *httptest.Server

	mu       sync.Mutex
	ledger   map[string]map[string]int // by order, then by skill
	accepted []string
	watchers sync.Map // a process's name to a channel that hears its requests
}

func shopWrites() []string { return []string{"charge", "pack", "ship"} }

func newShop() *shop {
	path, err := binary()
	Expect(err).NotTo(HaveOccurred())
	s := &shop{project: project(GinkgoT().TempDir()), binary: path, ledger: map[string]map[string]int{}}
	s.backend = httptest.NewServer(s)
	DeferCleanup(s.backend.Close)
	manifests := "skills:\n"
	for name, keys := range map[string]string{
		"look":   "auth: {scope: read_only}, runtime: {retry_policy: safe_retry}",
		"charge": "auth: {scope: write}, side_effects: [charges], resource_lock: till",
		"pack":   "auth: {scope: write}, side_effects: [packs]",
		"ship":   "auth: {scope: write}, side_effects: [ships], runtime: {retry_policy: safe_retry}",
	} {
		manifests += fmt.Sprintf("- {name: %[1]s, description: Does %[1]s., %[2]s, executor: {http: {method: POST, url: %[3]q, headers: {X-Process: \"${secret.PROCESS}\"}}}}\n", name, keys, s.backend.URL+"/"+name)
	}
	s.write("skills.yaml", manifests)
	s.write("skilldrill.yaml", "skills: [skills.yaml]\nworkflows: [order.yaml, dispatch.yaml]\n")
	s.write("order.yaml", `name: order
steps:
  - {id: look, skill: look, inputs: "${input}"}
  - {id: charge, skill: charge, inputs: "${input}"}
  - {id: both, parallel: [{id: a, skill: look, inputs: "${input}"}, {id: b, skill: look, inputs: "${input}"}]}
  - {id: dispatch, skill: dispatch, inputs: "${input}"}
`)
	s.write("dispatch.yaml", `name: dispatch
steps:
  - {id: pack, skill: pack, inputs: "${input}"}
  - {id: ship, skill: ship, inputs: "${input}"}
`)
	return s
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body struct{ Order string }
	if json.NewDecoder(r.Body).Decode(&body) != nil {
		http.Error(w, "cut short", http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	if s.ledger[body.Order] == nil {
		s.ledger[body.Order] = map[string]int{}
	}
	s.ledger[body.Order][r.URL.Path[1:]]++
	s.mu.Unlock()
	if watcher, watched := s.watchers.Load(r.Header.Get("X-Process")); watched {
		select {
		case watcher.(chan struct{}) <- struct{}{}:
		default:
		}
	}
	time.Sleep(rand.N(3 * time.Millisecond))
	fmt.Fprint(w, `{"ok": true}`)
}

func (s *shop) received() map[string]map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := map[string]map[string]int{}
	for order, calls := range s.ledger {
		all[order] = maps.Clone(calls)
	}
	return all
}

// noteAccepted holds a process to its word that a task is stored, whatever became of it afterwards.
func (s *shop) noteAccepted(session *gexec.Session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, said := range regexp.MustCompile(`task (\S+) accepted`).FindAllSubmatch(session.Err.Contents(), -1) {
		s.accepted = append(s.accepted, string(said[1]))
	}
}

func (s *shop) store() string { return filepath.Join(string(s.project), ".skilldrill", "tasks.db") }

func (s *shop) command(ctx context.Context, process string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, s.binary, args...)
	command.Dir, command.Env = string(s.project), append(os.Environ(), "PROCESS=process-"+process)
	return command
}

func finished(command *exec.Cmd) *gexec.Session {
	GinkgoHelper()
	session, err := gexec.Start(command, nil, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	return session.Wait(5 * time.Minute)
}

func startOrder(id string, flags ...string) []string {
	return append([]string{"task", "start", "order", "--id", id, "--input", fmt.Sprintf(`{"order": %q}`, id)}, flags...)
}

type listedOrder struct{ ID, State, Step, Reason string }

func (s *shop) list(ctx context.Context) []listedOrder {
	GinkgoHelper()
	session := finished(s.command(ctx, "", "task", "list", "--limit", "0", "--format", "json"))
	Expect(session).To(gexec.Exit(0))
	var listed struct{ Tasks []listedOrder }
	Expect(json.Unmarshal(session.Out.Contents(), &listed)).To(Succeed())
	return listed.Tasks
}

// settle finishes every stored task, with a person who looks each doubt up in the ledger. It then expects each
// order that was accepted, or that the backend ever heard of, to be done, with each of its writes made once.
func (s *shop) settle(ctx context.Context, accepted ...string) (tasks, happened, sentAgain int) {
	GinkgoHelper()
	worker, err := gexec.Start(s.command(ctx, "", "worker"), nil, nil)
	Expect(err).NotTo(HaveOccurred())
	defer func() { worker.Terminate().Wait(time.Minute) }()
	var done map[string]bool
	Eventually(ctx, func() (unfinished []listedOrder) {
		done = map[string]bool{}
		for _, t := range s.list(ctx) {
			if done[t.ID] = t.State == "DONE"; !done[t.ID] {
				unfinished = append(unfinished, t)
			}
			if t.State != "HUMAN_APPROVAL" {
				continue
			}
			Expect(t.Reason).To(Equal("in_doubt"))
			word, count := "--send-again", &sentAgain
			if s.received()[t.ID][filepath.Base(t.Step)] > 0 {
				word, count = "--happened", &happened
			}
			*count++
			Expect(finished(s.command(ctx, "", "task", "approve", t.ID, word, "--detach"))).To(gexec.Exit(0))
		}
		return unfinished
	}).WithTimeout(3 * time.Minute).WithPolling(100 * time.Millisecond).Should(BeEmpty())
	ledger := s.received()
	for _, order := range slices.Concat(accepted, s.accepted, slices.Collect(maps.Keys(done)), slices.Collect(maps.Keys(ledger))) {
		Expect(done[order]).To(BeTrue(), "order %s is lost", order)
		for _, write := range shopWrites() {
			Expect(ledger[order][write]).To(Equal(1), "%s of order %s", write, order)
		}
	}
	return len(done), happened, sentAgain
}
