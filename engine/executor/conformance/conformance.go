// Package conformance is the Ginkgo suite that every executor passes.
package conformance

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Factory makes executors of one kind. Its functions are called inside a spec, so they may use
// ginkgo.DeferCleanup. Every input is an object with the one field "value", of any type.
type Factory struct {
	// Echo's data is its input.
	Echo func() executor.Executor
	// Failing fails every call.
	Failing func() executor.Executor
	// Hanging never answers. It is nil for a kind that cannot wait.
	Hanging func() executor.Executor
}

// patience is far longer than any call needs. Only an executor that ignores its context meets it.
const patience = 20 * time.Second

// Describe declares the suite for one kind of executor.
func Describe(kind string, factory Factory) bool {
	return ginkgo.Describe("the "+kind+" executor, like every executor,", func() {
		describeData(factory)
		describeFailures(factory)
	})
}

func callWith(value any) executor.Call {
	return executor.Call{Input: map[string]any{"value": jsonvalue.Copy(value)}, Task: "task", Step: "step", Attempt: 1}
}

func expectEcho(result executor.Result, value any) {
	ginkgo.GinkgoHelper()
	gomega.Expect(result.Error).To(gomega.BeNil())
	gomega.Expect(result.Status).To(gomega.Equal(executor.Success))
	gomega.Expect(result.Data).To(gomega.Equal(map[string]any{"value": value}))
}

func describeData(factory Factory) {
	ginkgo.DescribeTable("passes data through unharmed",
		func(ctx ginkgo.SpecContext, value any) {
			expectEcho(factory.Echo().Execute(ctx, callWith(value)), value)
		},
		ginkgo.Entry("numbers", []any{0.0, -3.0, 0.1, 1e-9, json.Number("9007199254740993")}),
		ginkgo.Entry("what resembles another type", []any{"1", "true", "null", "", true, false, nil}),
		ginkgo.Entry("unicode", "銷售 日报 é 👩‍💻 \u2028 שלום"),
		ginkgo.Entry("text that looks like syntax", "${input.value} \"quoted\" \\ <b>&amp; %2F\n\t"),
		ginkgo.Entry("nesting", map[string]any{"键": []any{map[string]any{}, []any{}}}),
	)

	ginkgo.It("leaves its input as it was", func(ctx ginkgo.SpecContext) {
		value := map[string]any{"rows": []any{2.0, 1.0}}
		call := callWith(value)
		expectEcho(factory.Echo().Execute(ctx, call), value)
		gomega.Expect(call).To(gomega.Equal(callWith(value)))
	})

	ginkgo.It("carries nothing from one call to the next", func(ctx ginkgo.SpecContext) {
		echo := factory.Echo()
		first, second := map[string]any{"first": 1.0}, map[string]any{"second": 2.0}
		earlier := echo.Execute(ctx, callWith(first))
		expectEcho(echo.Execute(ctx, callWith(second)), second)
		expectEcho(earlier, first)
		earlier.Data.(map[string]any)["changed"] = true
		expectEcho(echo.Execute(ctx, callWith(first)), first)
	})

	ginkgo.It("gives each of many concurrent calls its own answer", func(ctx ginkgo.SpecContext) {
		echo, results := factory.Echo(), make([]executor.Result, 32)
		var calls sync.WaitGroup
		for i := range results {
			calls.Go(func() { results[i] = echo.Execute(ctx, callWith(float64(i))) })
		}
		calls.Wait()
		for i, result := range results {
			expectEcho(result, float64(i))
		}
	})
}

func describeFailures(factory Factory) {
	ginkgo.It("reports a failure as a result", func(ctx ginkgo.SpecContext) {
		result := factory.Failing().Execute(ctx, callWith("x"))
		gomega.Expect(result.Status).To(gomega.Equal(executor.Error))
		gomega.Expect(result.Data).To(gomega.BeNil())
		gomega.Expect(result.Error).NotTo(gomega.BeNil())
		gomega.Expect([]string{string(result.Error.Kind), string(result.Error.Class), result.Error.Message}).NotTo(gomega.ContainElement(""))
	})

	ends := func(maker func() executor.Executor, after time.Duration) {
		ginkgo.It("times out", func(ctx ginkgo.SpecContext) {
			subject := maker()
			limited, cancel := context.WithTimeout(ctx, after)
			defer cancel()
			expectEnd(limited, subject, failure.Timeout)
		})
		ginkgo.It("is cancelled", func(ctx ginkgo.SpecContext) {
			subject := maker()
			cancelled, cancel := context.WithCancel(ctx)
			defer cancel()
			if time.AfterFunc(after, cancel); after == 0 {
				<-cancelled.Done()
			}
			expectEnd(cancelled, subject, failure.Cancelled)
		})
	}
	ginkgo.When("its context has already ended", func() { ends(factory.Echo, 0) })
	if factory.Hanging != nil {
		ginkgo.When("its context ends while it waits", func() { ends(factory.Hanging, 50*time.Millisecond) })
	}
}

func expectEnd(ctx context.Context, subject executor.Executor, kind failure.Kind) {
	ginkgo.GinkgoHelper()
	ended := make(chan executor.Result, 1)
	go func() { ended <- subject.Execute(ctx, callWith("x")) }()
	gomega.Eventually(ended).WithTimeout(patience).Should(gomega.Receive(gomega.And(
		gomega.HaveField("Status", executor.Error), gomega.HaveField("Error.Kind", kind))))
}
