package engine_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/durable/conformance"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

var errCrash = errors.New("the process died")

// mostAtOnce is how many writes a drawn workflow can have under way.
const mostAtOnce = 2

// stop is a way for a run to end at an Append.
type stop string

const (
	beforeDurable stop = "a crash before it is durable"
	afterDurable  stop = "a crash after it is durable"
	pausing       stop = "a pause"
)

// tape is a journal that keeps its records as JSON, and stops the run at one Append.
type tape struct {
	request engine.Request
	entries [][]byte
	appends int
	stopAt  int
	how     stop
	pause   chan struct{}
}

func newTape(stopAt int, how stop) *tape {
	return &tape{request: engine.Request{ID: "t", Name: "main", Seed: 1, Now: time.Now()}, stopAt: stopAt, how: how}
}

func (j *tape) Append(_ context.Context, records []engine.Record, _ engine.Standing) error {
	j.appends++
	stops := j.appends == j.stopAt
	if !stops || j.how != beforeDurable {
		j.keep(records)
	}
	if stops && j.how != pausing {
		return errCrash
	} else if stops {
		close(j.pause)
	}
	return nil
}

func (j *tape) keep(records []engine.Record) {
	entry, _ := json.Marshal(records)
	j.entries = append(j.entries, entry)
}

func (*tape) Lock(context.Context, engine.Claim) (func(), error) { return func() {}, nil }

func (j *tape) Pausing() <-chan struct{} { return j.pause }

func (j *tape) restore(g Gomega) *engine.Task {
	var all []engine.Record
	for _, entry := range j.entries {
		var records []engine.Record
		g.Expect(json.Unmarshal(entry, &records)).To(Succeed())
		all = append(all, records...)
	}
	t, err := engine.Restore(j.request, all)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Marshal(t.Trace())).NotTo(ContainSubstring(cardNumber))
	return t
}

// run is one process's turn, with the records that follow it.
func (j *tape) run(g Gomega, e *engine.Engine) {
	t := j.restore(g)
	j.pause, e.Admission = make(chan struct{}), admission.NewController(time.Now)
	halted := e.Continue(context.Background(), t, j)
	if errors.Is(halted, errCrash) {
		return
	}
	g.Expect(halted).To(Or(Succeed(), MatchError(engine.ErrPaused)))
	records, standing := t.Unsaved()
	if j.Append(context.Background(), records, standing) == nil && halted == nil {
		g.Expect(timeless(j.restore(g))).To(MatchJSON(timeless(t)), "a restored trace is the live one")
	}
}

// timeless leaves out how long events took, which the live task reads from the monotonic clock.
func timeless(t *engine.Task) []byte {
	trace := t.Trace()
	for i := range trace.Events {
		trace.Events[i].Took = 0
	}
	text, _ := json.Marshal(trace)
	return text
}

// ending is what must not depend on a crash.
type ending struct {
	State   task.StateName
	Output  any
	Steps   []string
	Notices int
	Undone  []string
	Writes  map[string]int
	Reads   map[string]bool
}

// finish sees a task to its end, with a person who looks a doubt up in the ledger. It counts the doubts that a crash left.
func (p *drawnProject) finish(g Gomega, e *engine.Engine, j *tape) (_ ending, doubts int) {
	p.ledger = map[string]int{}
	t := j.restore(g)
	for turns := 0; !t.State().Ended(); t, turns = j.restore(g), turns+1 {
		g.Expect(turns).To(BeNumerically("<", 200), "the task is stuck")
		question := t.Question()
		if question == nil {
			j.run(g, e)
			continue
		}
		word, data := task.Approve, any(nil)
		if question.Reason == task.Doubt {
			step := question.Subject.(object)["step"].(string)
			word, data = task.Happened, object{"step": step, "card": cardNumber}
			landed := p.ledger[question.Skill+" "+step] > 0
			if question.Failure.Kind == failure.Interrupted {
				doubts++
			}
			if !landed {
				word, data = task.Retry, nil
			}
		}
		g.Expect(t.Answer(word, "ana", data)).To(Succeed())
		records, _ := t.Unsaved()
		j.keep(records)
	}
	end := ending{State: t.State(), Output: t.Output(), Steps: stepsOf(t), Notices: len(t.Trace().Notices), Writes: maps.Clone(p.ledger), Reads: map[string]bool{}}
	end.Undone = slices.Sorted(slices.Values(t.Trace().Undone)) // items that run at once may land in any order
	for call := range p.ledger {
		if !strings.HasPrefix(call, "write") {
			delete(end.Writes, call)
			end.Reads[call] = true
		}
	}
	return end, doubts
}

// doubtsARefusal finds the one case that ends otherwise: no answer to a doubt says that the write was refused.
func doubtsARefusal(t *engine.Task) bool {
	return slices.ContainsFunc(t.Trace().Attempts, func(a engine.Attempt) bool {
		return a.Skill == "write_refused" && a.Failure.Kind == failure.Interrupted
	})
}

var _ = Describe("any workflow, stopped at each write to its journal", func() {
	It("sends no write twice, and ends as it would have", func() {
		stops, doubted := 0, 0
		workflows, err := strconv.Atoi(cmp.Or(os.Getenv("SKILLDRILL_TEST_WORKFLOWS"), "12"))
		Expect(err).NotTo(HaveOccurred())
		projects := rapid.Custom(func(t *rapid.T) *drawnProject { return drawProject(t, GinkgoT().TempDir()) })
		for seed := range workflows { // each costs hundreds of runs, too many for rapid's usual hundred
			By(fmt.Sprint("workflow ", seed))
			g, p := Default, projects.Example(seed)
			e, whole := p.Engine(), newTape(0, "")
			want, _ := p.finish(g, e, whole)
			for at := 1; at <= whole.appends; at++ {
				for _, how := range []stop{beforeDurable, afterDurable, pausing} {
					j := newTape(at, how)
					got, doubts := p.finish(g, e, j)
					stops, doubted = stops+1, doubted+doubts
					g.Expect(got.Writes).NotTo(ContainElement(BeNumerically(">", 1)), "%s at %d", how, at)
					g.Expect(doubts).To(BeNumerically("<=", map[stop]int{beforeDurable: mostAtOnce, afterDurable: mostAtOnce}[how]), "%s at %d", how, at)
					if !doubtsARefusal(j.restore(g)) {
						g.Expect(got).To(Equal(want), "%s at %d", how, at)
					}
				}
			}
		}
		AddReportEntry(fmt.Sprintf("%d stops left %d writes in doubt", stops, doubted), ReportEntryVisibilityFailureOrVerbose)
		Expect(doubted).To(BeNumerically(">", 0))
	})
})

var _ = Describe("a restored task", func() {
	var p *conformance.Project
	BeforeEach(func() { p = conformance.NewProject(GinkgoT().TempDir()) })

	DescribeTable("whose call had no result on record", func(skill string, state task.StateName, calls int) {
		e, j := p.Workflow("main", `- {id: a, skill: `+skill+`}`).Engine(), newTape(2, beforeDurable)
		j.run(Default, e)
		j.run(Default, e)
		Expect(j.restore(Default).State()).To(Equal(state))
		Expect(p.Calls()).To(HaveLen(calls))
	},
		Entry("makes a read again", "echo", task.Done, 2),
		Entry("holds a write in doubt", "send", task.HumanApproval, 1),
	)

	It("shows no data that a person gave until its sensitive fields are known", func() {
		p.Skill("wallet", failing(failure.Rejected), reads, `output_schema: {properties: {card: {sensitive: true}}}`)
		e, j := p.Workflow("main", `- {id: a, skill: wallet, on_failure: escalate}`).Engine(), newTape(0, "")
		j.run(Default, e)
		t := j.restore(Default)
		Expect(t.Answer(task.Approve, "ana", object{"card": cardNumber})).To(Succeed())
		Expect(shown(t)).NotTo(ContainSubstring(cardNumber))
	})

	It("keeps the data of earlier events when it is reopened", func() {
		e, j := p.Skill("count", func(context.Context, object) (any, error) { return object{"n": len(p.Calls())}, nil }, reads).
			Workflow("main", `- {id: a, skill: count}`).Engine(), newTape(0, "")
		j.run(Default, e)
		t := j.restore(Default)
		Expect(t.Reopen("a")).To(Succeed())
		records, _ := t.Unsaved()
		j.keep(records)
		j.run(Default, e)
		Expect(j.restore(Default).Trace().Data).To(And(HaveKeyWithValue("output", object{"n": 1.0}), HaveKeyWithValue("retry1.output", object{"n": 2.0})))
	})
})

// TestTimersKeepTheirTime is no Ginkgo spec, since the virtual clock needs a testing.T.
func TestTimersKeepTheirTime(t *testing.T) {
	RegisterTestingT(t)
	for _, down := range []time.Duration{0, 20 * time.Second, 72 * time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			g, p := NewWithT(t), conformance.NewProject(t.TempDir())
			p.Policy.Backoff = 40 * time.Second
			e := p.Skill("flaky", conformance.Failing(failure.ServerError, 1), reads, retried).Workflow("main", `- {id: a, skill: flaky}`).Engine()
			j, began := newTape(2, afterDurable), time.Now()
			j.run(g, e)
			g.Expect(j.restore(g).State()).To(Equal(task.Retrying))
			time.Sleep(down)
			j.run(g, e)
			g.Expect(j.restore(g).State()).To(Equal(task.Done))
			took := time.Since(began)

			began = time.Now()
			newTape(0, "").run(g, p.Skill("again", conformance.Failing(failure.ServerError, 1), reads, retried).Workflow("main", `- {id: a, skill: again}`).Engine())
			g.Expect(took).To(Equal(max(time.Since(began), down)))
		})
	}
}
