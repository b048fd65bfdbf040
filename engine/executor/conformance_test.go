package executor_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/executor/conformance"
	"github.com/skilldrill/skilldrill/engine/failure"
)

var _ = conformance.Describe("HTTP", conformance.Factory{
	Echo: func() executor.Executor {
		return serve(func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) }).skill(plain)
	},
	Failing: func() executor.Executor { return serve(answering(500, "")).skill(plain) },
	Hanging: func() executor.Executor {
		return serve(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }).skill(plain)
	},
})

func prompting(model modelFunc) func() executor.Executor {
	return func() executor.Executor {
		spec := specOf("output_schema: {type: object}", `executor: {model: {prompt: "${input}"}}`)
		return executor.New(spec, executor.Environment{Model: model})
	}
}

var _ = conformance.Describe("model", conformance.Factory{
	Echo: prompting(func(_ context.Context, prompt string, _ bool) (string, *failure.Failure) {
		input, _, _ := strings.Cut(prompt, "\n")
		return input, nil
	}),
	Failing: prompting(func(context.Context, string, bool) (string, *failure.Failure) { return "no", nil }),
	Hanging: prompting(func(ctx context.Context, _ string, _ bool) (string, *failure.Failure) {
		<-ctx.Done()
		return "", failure.New(failure.ConnectionLost, "gone")
	}),
})

func transforming(template string) func() executor.Executor {
	return func() executor.Executor {
		return executor.New(specOf("executor: {transform: "+template+"}"), executor.Environment{})
	}
}

var _ = conformance.Describe("transform", conformance.Factory{
	Echo:    transforming(`{value: "${input.value}"}`),
	Failing: transforming(`"${input.missing}"`),
})

var _ = conformance.Describe("function", conformance.Factory{
	Echo: func() executor.Executor {
		return executor.Func(func(_ context.Context, input object) (any, error) {
			defer clear(input)
			return object{"value": input["value"]}, nil
		})
	},
	Failing: func() executor.Executor {
		return executor.Func(func(context.Context, object) (any, error) { return nil, errors.New("no") })
	},
	Hanging: func() executor.Executor {
		over := make(chan struct{})
		DeferCleanup(func() { close(over) })
		return executor.Func(func(context.Context, object) (any, error) {
			<-over // it ignores its context
			return nil, nil
		})
	},
})
