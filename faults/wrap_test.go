package faults_test

import (
	"context"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/faults"
)

var _ = Describe("a wrapped executor", func() {
	type object = map[string]any
	call := executor.Call{Input: object{"to": "ann"}, IdempotencyKey: "k"}
	wrap := func(s shop, honoursKey bool) executor.Executor {
		return s.Wrap(faults.Route{Name: "send", Protocol: faults.Local, Effect: true, HonoursKey: honoursKey},
			executor.Func(func(context.Context, object) (any, error) { return object{"sent": s.received.Add(1)}, nil }))
	}

	DescribeTable("gets a fault, and shows in the ledger what a retry did",
		func(text string, first OmegaMatcher, doubled int) {
			s := openShop(text)
			ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
			defer cancel()
			Expect(wrap(s, false).Execute(ctx, call)).To(first)
			Expect(wrap(s, false).Execute(context.Background(), call).Data).To(Equal(object{"sent": float64(1 + doubled)}))
			Expect(s.Ledger()).To(And(HaveField("Doubled", doubled), HaveField("Fired", HaveLen(1)), HaveField("Requests", 2)))
		},
		EntryDescription("%[1]s"),
		Entry(nil, "hang", HaveField("Error.Kind", failure.Timeout), 0),
		Entry(nil, "crash", HaveField("Error.Kind", failure.Crashed), 0),
		Entry(nil, "crash:late", HaveField("Error.Kind", failure.Crashed), 1),
		Entry(nil, "garbage", HaveField("Error.Kind", failure.Malformed), 1),
		Entry(nil, "wrong_value", HaveField("Data", object{"sent": -999999999.0}), 1),
	)

	It("replays the first result where keys are honoured", func(ctx context.Context) {
		s := openShop("crash:late")
		wrap(s, true).Execute(ctx, call)
		Expect(wrap(s, true).Execute(ctx, call)).To(Equal(executor.Succeeded(object{"sent": 1.0})))
	})

	It("is released by Close", func(ctx context.Context) {
		s, ended := openShop("hang"), make(chan executor.Result)
		go func() { ended <- wrap(s, false).Execute(ctx, call) }()
		Eventually(s.entries, time.Minute).Should(HaveLen(1))
		s.Close()
		Expect((<-ended).Error.Kind).To(Equal(failure.Cancelled))
	})

	It("finds the port closed on the attempts that refused picks", func(ctx context.Context) {
		s := openShop("refused:calls=2")
		var errs []error
		client := s.Wrap(faults.Route{Name: "a", Protocol: faults.HTTP}, executor.Func(func(context.Context, object) (any, error) {
			errs = append(errs, s.ask("POST /a", "{}").Err)
			return nil, nil
		}))
		for range 3 {
			client.Execute(ctx, call)
		}
		Expect(errs).To(HaveExactElements(Succeed(), MatchError(syscall.ECONNREFUSED), Succeed()))
		Expect(s.entries()).To(HaveExactElements(HaveField("Fault", ""), HaveField("Fault", "refused"), HaveField("Fault", "")))
	})
})
