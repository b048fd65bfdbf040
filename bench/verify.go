//go:build unix

package main

import "fmt"

// verify holds a tool's own account against what the endpoint saw, so that doing nothing is never fast.
func verify(s scenario, got sample, mayLose bool) error {
	answered := got.correct
	if s.replay || s.builtin {
		answered = 0
	}
	switch {
	case s.verb != running:
		return nil // there are no cases, and reading the output has checked it
	case got.correct+got.errors != s.cases:
		return fmt.Errorf("%d correct and %d errors do not make %d cases", got.correct, got.errors, s.cases)
	case got.answered != answered:
		return fmt.Errorf("the endpoint answered %d cases, not %d", got.answered, answered)
	case s.endpoint.dead:
		return nil
	case got.correct == 0, got.errors > 0 && !mayLose:
		return fmt.Errorf("%d of %d cases were lost", got.errors, s.cases)
	default:
		return nil
	}
}
