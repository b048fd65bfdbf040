package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/reports"
)

const (
	exitPass         = 0
	exitFail         = 1
	exitBadInput     = 2
	exitNotMeasured  = 3
	exitInterrupted  = 130
	mostProblemLines = 200
)

// exit ends a verb with a code other than exitBadInput, which is that of any other error.
type exit struct {
	code  int
	cause error // nil when the report has said it all
}

func (e exit) Error() string { return fmt.Sprint(e.cause) }

func notMeasured(err error) error { return exit{exitNotMeasured, err} }

// verdictExit lets trouble after the measuring, such as a report that could not be written, spoil a pass only.
func verdictExit(verdict gate.Verdict, trouble error) error {
	if verdict.Status == gate.Inconclusive && !verdict.AwaitsMerge {
		return notMeasured(trouble)
	}
	return failUnless(verdict.Status != gate.Fail, trouble)
}

func failUnless(sound bool, trouble error) error {
	switch {
	case !sound:
		return exit{exitFail, trouble}
	case trouble != nil:
		return notMeasured(trouble)
	default:
		return nil
	}
}

func exitCode(ctx context.Context, err error, w *world) int {
	if err == nil {
		return exitPass
	}
	code := exitBadInput
	if chosen, ok := errors.AsType[exit](err); ok {
		code, err = chosen.code, chosen.cause
	}
	if _, unlisted := errors.AsType[project.UnlistedError](err); unlisted {
		code = exitNotMeasured
	}
	if ctx.Err() != nil {
		code = exitInterrupted
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		w.complain("error", err)
	}
	return code
}

func (w *world) warn(warnings problem.List) {
	if err := warnings.Condensed().Err(); err != nil {
		w.complain("warning", err)
	}
}

// warning may be called while trials or tasks run.
func (w *world) warning(err error) {
	w.drawing.Lock()
	defer w.drawing.Unlock()
	w.complain("warning", err)
}

func (w *world) complain(level string, err error) {
	// One cause, such as a full disk, may fail several writes in a row.
	lines := slices.Compact(strings.FieldsFunc(err.Error(), func(r rune) bool { return r == '\n' }))
	for _, line := range lines[:min(len(lines), mostProblemLines)] {
		fmt.Fprintf(w.stderr, "%s: %s\n", level, reports.Plain(line))
	}
	if len(lines) > mostProblemLines {
		fmt.Fprintf(w.stderr, "%s: and %d more\n", level, len(lines)-mostProblemLines)
	}
}
