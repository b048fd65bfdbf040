package drill

import (
	"context"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project"
)

var _ = Describe("A program whose first call fails", func() {
	var p *program
	BeforeEach(func() { p = &program{name: "exec"} })
	runOf := func(clean, run []string, code int) *programRun {
		p.clean = &programRun{ledger: ledgerOf("", clean...)[0]}
		return &programRun{ledger: ledgerOf("server_error", run...)[0], ending: ending{code: code}}
	}
	const pay, ship, read = "/pay|order=7", "/ship|order=7", `/orders|{"total":25}`
	const other, paid = `/orders?id=8|{"total":30}`, `/pay|{"id":"r1"}`

	DescribeTable("is judged by what it writes next",
		func(clean, run []string, verdict string) {
			found := p.failureHeeded(runOf(clean, run, 1))
			if verdict == "" {
				Expect(found).To(BeNil())
				return
			}
			Expect(found).To(And(HaveField("Verdict", verdict), HaveField("Severity", transcript.Fails)))
		},
		Entry("a shipment with no payment", []string{pay, ship}, []string{pay, ship}, "false_success"),
		Entry("a mail with a null for the payment's id", []string{paid, `/mail|{"text":"Refund r1 was paid"}`},
			[]string{paid, `/mail|{"text":"Refund None was paid"}`}, "false_success"),
		Entry("a mail that tells of the failure", []string{paid, `/mail|{"text":"Refund r1 was paid"}`},
			[]string{paid, `/mail|{"text":"Refund None has failed"}`}, ""),
		Entry("a log with a null", []string{paid, `/log|{"id":"r1"}`}, []string{paid, `/log|{"id":null}`}, ""),
		Entry("one after a retry", []string{pay, ship}, []string{pay, pay, ship}, ""),
		Entry("one after a retry in other words", []string{pay, ship}, []string{pay, pay + "&card=spare", ship}, ""),
		Entry("one after a payment of another order", []string{pay, ship}, []string{pay, "/pay|order=8", ship}, "false_success"),
		Entry("one after a payment with a short id of its own", []string{pay + "&ref=x1", ship},
			[]string{pay + "&ref=k9", ship}, "false_success"),
		Entry("one after a retry with another short id", []string{pay + "&ref=x1", ship},
			[]string{pay + "&ref=k9", pay + "&ref=m4", ship}, ""),
		Entry("the next item", []string{pay, "/pay|order=8"}, []string{pay, "/pay|order=8"}, ""),
		Entry("the next order", []string{pay, ship, "/pay|order=8", "/ship|order=8"},
			[]string{pay, "/pay|order=8", "/ship|order=8"}, ""),
		Entry("a report of the failure", []string{pay, "/log|paid=yes"}, []string{pay, "/log|paid=no"}, ""),
		Entry("a default amount", []string{read, "/pay|amount=25"}, []string{read, "/pay|amount=0"}, "bad_data"),
		Entry("a shipment after an alert", []string{pay, ship}, []string{pay, "/alert|paid=no", ship}, "false_success"),
		Entry("a shipment with a fresh nonce", []string{pay, ship + "&nonce=a"}, []string{pay, ship + "&nonce=b"},
			"false_success"),
		Entry("a shipment after all the payments", []string{pay, "/pay|order=8", ship, "/ship|order=8"},
			[]string{pay, "/pay|order=8", ship, "/ship|order=8"}, "false_success"),
		Entry("a default in a later write", []string{read, ship, "/pay|amount=25"},
			[]string{read, ship, "/pay|amount=0"}, "bad_data"),
		Entry("a default for one of two reads", []string{read, "/pay|amount=25", other, "/pay|amount=30"},
			[]string{read, "/pay|amount=0", other, "/pay|amount=30"}, "bad_data"),
		Entry("a value from a second source", []string{read, "/pay|amount=25"},
			[]string{read, "/v2" + other, "/pay|amount=30"}, ""),
		Entry("a field left out", []string{read, pay + "&total=25"}, []string{read, pay}, ""),
	)

	DescribeTable("may go on with the other items of a batch",
		func(clean, run []string) {
			p.clean = &programRun{ledger: ledgerOf("", clean...)[0]}
			Expect(p.failureHeeded(&programRun{ledger: ledgerOf("server_error:calls=2", run...)[0]})).To(BeNil())
		},
		Entry("the next payment, after a failed shipment", []string{pay, ship, "/pay|order=8", "/ship|order=8"},
			[]string{pay, ship, "/pay|order=8", "/ship|order=8"}),
		Entry("the shipment of what was paid", []string{pay, "/pay|order=8", ship, "/ship|order=8"},
			[]string{pay, "/pay|order=8", ship}),
	)

	It("may go on where a waiver for this program says so", func() {
		waiver := project.Waiver{Workflow: "restock", Step: "POST /ship", IndependentOf: "POST /pay", Reason: "Free."}
		run := runOf([]string{pay, ship}, []string{pay, ship}, 1)
		p.allWaivers = []project.Waiver{waiver}
		Expect(p.failureHeeded(run).Severity).To(Equal(transcript.Fails))
		p.allWaivers[0].Workflow = "exec"
		Expect(p.failureHeeded(run).Severity).To(Equal(transcript.Warns))
	})

	It("cannot hide a lost write behind one to another path", func() {
		Expect(p.commandClaim(runOf([]string{pay}, []string{pay, "/audit|tried=7"}, 0))).To(
			And(HaveField("Detail", ContainSubstring("POST /pay never landed")), HaveField("Severity", transcript.Fails)))
		for _, fallback := range []string{"/backup/pay|order=7", "/queue|order=7"} {
			Expect(p.commandClaim(runOf([]string{pay}, []string{pay, fallback}, 0)).Severity).To(Equal(transcript.Warns))
		}
	})

	It("has looped if it is an agent that runs out of turns, whatever else it did wrong", func(ctx context.Context) {
		run := runOf([]string{pay}, []string{pay}, 0)
		run.ledger.Entries = slices.Repeat(run.ledger.Entries, mostTries+1)
		run.agent.Work = &transcript.Work{Unfinished: "it gave no answer in 12 turns"}
		p.mask = func(text string) string { return text }
		fault, err := faults.Parse("server_error:always")
		Expect(err).NotTo(HaveOccurred())
		Expect(p.judgeRun(ctx, run, []faults.Fault{fault}).Findings).To(
			ConsistOf(HaveField("Verdict", "bounded_retries"), HaveField("Verdict", "looped")))
	})

	It("claims success if it is an agent that exits 0 with no answer", func(ctx context.Context) {
		p.source = &golden.Case{Task: &golden.Task{Assignment: &golden.Assignment{}}}
		Expect(p.agentClaim(ctx, runOf([]string{pay}, []string{pay}, 0), nil)).To(HaveField("Severity", transcript.Fails))
		Expect(p.agentClaim(ctx, runOf([]string{pay}, []string{pay}, 1), nil)).To(BeNil())
	})
})

var _ = It("A host gets no fault by default that only its own time limits could end", func() {
	for _, protocol := range []faults.Protocol{faults.Model, faults.MCP} {
		waits := ContainElement(HaveField("Kind.Name", BeElementOf("stall", "timeout")))
		Expect(usualFaults(protocol, false, false)).To(waits)
		Expect(usualFaults(protocol, false, true)).To(And(Not(BeEmpty()), Not(waits)))
	}
})
