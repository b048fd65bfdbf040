package golden

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/failure"
)

// wrongFailure keeps a case that expects a failure from passing on another one, such as a syntax error.
func (t *Task) wrongFailure(running *engine.Task, trace *engine.Trace) []string {
	e := &t.expect
	step, why := failureOf(trace)
	if why == nil {
		return nil
	}
	backend := backendBehind(trace, why.Kind)
	// A schema or a rule turns an input down in skilldrill's words, which another tool's file cannot know.
	inputRefused := !called(trace, step) && (why.Kind == failure.InvalidInput || why.Kind == failure.RuleBroken)
	named := e.errorText != "" || e.failure.Kind != "" || e.failure.Contains != ""
	injected := t.Kind == DrillCase || backend == engine.ScriptBackend || backend == engine.StubBackend
	said := running.Says(why.Message, e.errorText) || strings.Contains(loosely(why.String()), loosely(e.errorText))
	switch {
	case !said && !inputRefused:
		return []string{fmt.Sprintf("the skill failed with %s; expected an error with %q", why, e.errorText)}
	case !named && !injected && isDefect(why.Kind):
		return []string{fmt.Sprintf("step %s is broken (%s); a case that means this failure must give its text or kind", step, why)}
	}
	return nil
}

// backendBehind returns what caused a failure: the last call that failed in that way, or else the last call.
// It goes by kind, since the step that fails may be a group or a composite skill around that call.
func backendBehind(trace *engine.Trace, kind failure.Kind) engine.Backend {
	var failed, last engine.Backend
	for _, attempt := range trace.Attempts {
		if attempt.Backend == engine.NoBackend {
			continue
		}
		if last = attempt.Backend; attempt.Failure != nil && attempt.Failure.Kind == kind {
			failed = last
		}
	}
	return cmp.Or(failed, last)
}

func called(trace *engine.Trace, step string) bool {
	return slices.ContainsFunc(trace.Attempts, func(attempt engine.Attempt) bool { return attempt.Step == step })
}

// isDefect holds for the failures of code that does not work, as against code that turns an input down.
func isDefect(kind failure.Kind) bool {
	return slices.Contains([]failure.Kind{
		failure.Crashed, failure.Malformed, failure.Timeout, failure.Forbidden, failure.InvalidOutput,
		failure.BadReference,
	}, kind)
}

// loosely ignores letter case and spacing.
func loosely(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
