//go:build unix

package services_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
)

const refundWorkflow = `name: refund
steps:
- id: restock
  for_each: [a, b, c]
  skill: send
  inputs: {task: "${input.task}", step: "restock-${item}"}
  undo: {skill: send, inputs: {task: "${input.task}", step: "unstock-${item}"}}
- id: pay
  skill: send
  inputs: {task: "${input.task}", step: pay}
  undo: {skill: send, inputs: {task: "${input.task}", step: void}}
- {id: review, when: "!input.task.startsWith('FAILED')", approval: Close it?}
- {id: stop, when: "input.task.startsWith('FAILED')", fail: It is meant to}
- {id: close, skill: send, inputs: {task: "${input.task}", step: close}}
`

// refunds are tasks whose ids begin with the state in which they are to end.
type refunds struct {
	*fleet
	endings  map[string]string
	expected map[string]int
	doubts   int
}

func (r *refunds) start(ending string) {
	id := fmt.Sprint(ending, len(r.endings))
	r.submit("refund", id)
	steps := []string{"restock-a", "restock-b", "restock-c", "pay", "void", "unstock-a", "unstock-b", "unstock-c"}
	if r.endings[id] = ending; ending == "DONE" {
		steps = append(steps[:4], "close")
	}
	for _, step := range steps {
		r.expected["/"+id+"/"+step] = 1
	}
}

// answer plays the person, who looks each write in doubt up in the ledger. It returns the tasks' states.
func (r *refunds) answer() map[string]string {
	states := map[string]string{}
	for _, listed := range r.list() {
		if states[listed.ID] = listed.State; listed.State != "HUMAN_APPROVAL" {
			continue
		}
		var shown struct {
			Question *struct {
				ID, Reason string
				Subject    json.RawMessage
			}
		}
		Expect(json.Unmarshal(r.do("task", "show", listed.ID, "--format", "json").Out.Contents(), &shown)).To(Succeed())
		if shown.Question == nil { // a list on Temporal lags
			continue
		}
		approve := []string{"task", "approve", listed.ID, "--question", shown.Question.ID, "--detach"}
		switch ending := r.endings[listed.ID]; {
		case shown.Question.Reason != "approval":
			var write struct{ Step string }
			Expect(json.Unmarshal(shown.Question.Subject, &write)).To(Succeed())
			word := "--send-again"
			if r.doubts++; r.writes()["/"+listed.ID+"/"+write.Step] > 0 {
				word = "--happened"
			}
			Expect(r.do(append(approve, word)...)).To(gexec.Exit(0))
		case ending == "DONE":
			Expect(r.do(approve...)).To(gexec.Exit(0))
		case ending == "REJECTED": // these two wait for the undos, and the kills must go on meanwhile
			r.spawn("task", "deny", listed.ID, "--question", shown.Question.ID)
		default:
			r.spawn("task", "cancel", listed.ID)
		}
	}
	return states
}

var _ = DescribeTable("refunds double and lose no item's write or undo, whenever their workers are killed", func(open func() *fleet) {
	r := &refunds{fleet: open(), endings: map[string]string{}, expected: map[string]int{}}
	requests := make(chan struct{})
	r.onCall(func(string) {
		select {
		case requests <- struct{}{}:
		default:
		}
		time.Sleep(rand.N(40 * time.Millisecond))
	})
	workers, kills := []*gexec.Session{r.spawn("worker"), r.spawn("worker")}, killsWanted(8)
	for kill := range kills {
		r.answer()
		r.start([]string{"FAILED", "REJECTED", "DONE", "CANCELLED"}[kill%4])
		for idle, wait := time.After(time.Second), rand.N(9); wait > 0; wait-- { // so that the kill lands amid the work
			select {
			case <-requests:
			case <-idle:
				wait = 0
			}
		}
		time.Sleep(rand.N(30 * time.Millisecond))
		victim := rand.N(len(workers))
		workers[victim].Kill().Wait(fleetPatience)
		workers[victim] = r.spawn("worker")
	}
	Eventually(r.answer, patienceFor(kills), time.Second/4).Should(Equal(r.endings))
	Expect(r.writes()).To(Equal(r.expected))
	undos := slices.DeleteFunc(slices.Collect(maps.Keys(r.expected)), func(path string) bool {
		return !strings.Contains(path, "/unstock") && !strings.HasSuffix(path, "/void")
	})
	AddReportEntry("counts", fmt.Sprintf("%d kills and tasks, %d writes, of which %d undos; %d in doubt",
		kills, len(r.expected), len(undos), r.doubts))
},
	Entry("on SQLite", func() *fleet { return newFleetOn("{}") }),
	Entry("on Temporal", newFleet),
)
