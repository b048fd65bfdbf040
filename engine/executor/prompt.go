package executor

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

const (
	largestPrompt = 256 << 10
	summaryLength = 150
	hiddenReply   = "***"
)

// promptExecutor asks a language model.
type promptExecutor struct {
	spec *Spec
	env  Environment
}

func (e promptExecutor) Execute(ctx context.Context, call Call) Result {
	attempt := promptAttempt{
		promptSpec: e.spec.prompt, instructions: e.spec.Instructions, request: call.Text, history: call.History,
		env: e.env, uncached: e.env.Private || len(call.Secrets) > 0,
	}
	attempt.secrets.noteCall(call)
	data, failed := attempt.run(ctx, call.Input)
	return resultOf(data, failed, attempt.exchanges)
}

type promptAttempt struct {
	*promptSpec
	instructions string
	request      string
	history      []model.Turn
	env          Environment
	exchanges    []Exchange
	secrets      secrets
	uncached     bool
}

func (a *promptAttempt) run(ctx context.Context, input map[string]any) (any, *failure.Failure) {
	view := bounded(input, a.top).(map[string]any)
	for _, field := range a.summarize {
		if view[field] == nil {
			continue
		}
		summary, failed := a.ask(ctx, fmt.Sprintf(
			"Summarize the following in at most %d characters, in its own language. Reply with the summary alone.\n\n%s",
			summaryLength, jsonvalue.Text(view[field])), a.keptSummary)
		if failed != nil {
			return nil, failed
		}
		view[field] = phrase.Shorten(summary, summaryLength)
	}
	prompt, err := a.write(view)
	if err != nil {
		return nil, failure.New(failure.InvalidInput, "the prompt cannot be written%s", a.env.detail(err.Error()))
	}
	reply, failed := a.ask(ctx, prompt, a.keptReply)
	if failed != nil {
		return nil, failed
	}
	return a.read(reply)
}

func (a *promptAttempt) write(view map[string]any) (prompt string, err error) {
	if a.template == nil {
		prompt = a.instructions
		if a.request != "" && len(a.history) > 0 {
			prompt += "\n\nThe conversation so far:\n" + model.Quote(a.history)
		}
		if a.request != "" {
			prompt += "\n\nRequest:\n" + a.request
		}
		if a.request == "" || len(view) > 0 {
			prompt += "\n\nInput:\n" + string(jsonvalue.Encode(view))
		}
	} else {
		value, err := a.template.Eval(scopeOf(map[string]any{inputName: view}))
		if err != nil {
			return "", err
		}
		prompt = jsonvalue.Text(value)
	}
	if a.schema != "" {
		prompt += "\n\nReply with JSON alone, valid under this JSON Schema:\n" + a.schema
	}
	return prompt, nil
}

// keptSummary hides a summary that may put a sensitive field in other words, which no masker would know.
func (a *promptAttempt) keptSummary(reply string) string {
	if a.env.Private {
		return hiddenReply
	}
	return reply
}

// keptReply keeps only the declared fields where some may be sensitive, and hides those that are.
// The engine then masks the values that the task has met before.
func (a *promptAttempt) keptReply(reply string) string {
	if !a.env.Private {
		return reply
	}
	data, failed := a.read(strings.TrimSpace(reply))
	if _, isObject := data.(map[string]any); failed != nil || !isObject {
		return hiddenReply // there is no telling which part is sensitive
	}
	a.output.Prune(data)
	return string(jsonvalue.Encode(a.output.Mask(data)))
}

// ask logs the whole reply, as kept gives it, even if it was cut off.
func (a *promptAttempt) ask(ctx context.Context, prompt string, kept func(string) string) (string, *failure.Failure) {
	if ctx.Err() != nil {
		return "", Interrupted(ctx)
	}
	if len(prompt) > largestPrompt {
		return "", failure.New(failure.InvalidInput, "the prompt is %d bytes, over the limit of %d KiB; pass less, or lower top", len(prompt), largestPrompt>>10)
	}
	started := time.Now()
	reply, failed := a.env.Model.Complete(ctx, prompt, a.uncached)
	exchange := Exchange{Target: "model", Took: time.Since(started)}
	if a.choice.Name != "" {
		exchange.Target += " " + a.choice.Name
	}
	if reply != "" {
		exchange.Body = a.secrets.Text(kept(reply))
	}
	a.exchanges = append(a.exchanges, exchange)
	switch reply = strings.TrimSpace(reply); {
	case failed != nil && ctx.Err() != nil:
		return "", Interrupted(ctx)
	case failed == nil && reply == "":
		return "", failure.New(failure.InvalidOutput, "the model's reply is empty").By(failure.Model)
	default:
		return reply, failed
	}
}

func (a *promptAttempt) read(reply string) (any, *failure.Failure) {
	if a.schema == "" {
		return map[string]any{a.textField: reply}, nil
	}
	data, err := jsonvalue.Decode([]byte(reply))
	if err != nil {
		data, err = jsonvalue.Decode([]byte(fenced(reply)))
	}
	object, _ := data.(map[string]any)
	if _, filled := object[a.textField]; a.textField != "" && !filled {
		return map[string]any{a.textField: reply}, nil
	}
	if err != nil {
		return nil, failure.New(failure.InvalidOutput, "the model's reply is not JSON%s", a.env.detail(excerpt(a.secrets.Text(reply)))).By(failure.Model)
	}
	return data, nil
}

// fenced returns what lies between the outermost code fences.
func fenced(reply string) string {
	const fence = "```"
	_, inside, _ := strings.Cut(reply, fence)
	inside = inside[:max(strings.LastIndex(inside, fence), 0)]
	return strings.TrimPrefix(strings.TrimPrefix(inside, "json"), "JSON")
}
