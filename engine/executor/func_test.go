package executor_test

import (
	"context"
	"fmt"
	"runtime"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
)

var _ = Describe("a Go function", func() {
	call := func(body func() (any, error)) executor.Result {
		functions := map[string]executor.Func{"total": func(context.Context, object) (any, error) { return body() }}
		return run(executor.New(specOf("executor: {function: total}"), executor.Environment{Functions: functions}), nil)
	}

	It("may return any value that can be marshalled", func() {
		Expect(call(func() (any, error) { return struct{ Count int }{3}, nil })).To(succeedWith(object{"Count": 3.0}))
	})

	DescribeTable("fails",
		func(kind failure.Kind, words string, body func() (any, error)) {
			Expect(call(body)).To(failWith(kind, words))
		},
		Entry("with its error", failure.SkillError, "order 7", func() (any, error) { return nil, fmt.Errorf("no order %d", 7) }),
		Entry("by a panic", failure.Crashed, "boom", func() (any, error) { panic("boom") }),
		Entry("by ending its goroutine", failure.Crashed, "goroutine", func() (any, error) { runtime.Goexit(); return nil, nil }),
		Entry("with a value that is not JSON", failure.Malformed, "not JSON", func() (any, error) { return make(chan int), nil }),
	)

	It("can choose the kind of its failure", func() {
		result := call(func() (any, error) {
			return nil, fmt.Errorf("quota: %w", &executor.FuncError{Kind: failure.RateLimited, RetryAfter: time.Minute})
		})
		Expect(result).To(And(failWith(failure.RateLimited, "quota"), HaveField("Error.RetryAfter", time.Minute)))
	})

	It("must be registered", func() {
		Expect(run(executor.New(specOf("executor: {function: total}"), executor.Environment{}), nil)).To(failWith(failure.Misconfigured, `"total"`))
	})
})
