//go:build unix

package main

// tool is a program under measurement.
type tool struct {
	name string
	// peer marks someone else's program. It runs once, being slow, and may lose cases or never give up on a dead endpoint.
	peer  bool
	takes func(s scenario) bool
	// prepare returns the command for a scenario, to be run in dir beside the workload.
	prepare func(s scenario, dir, baseURL string) ([]string, error)
	// read returns the tool's own account of a run, or an error when its exit code does not fit.
	read func(s scenario, p process) (tally, error)
}

// tally counts the cases that a tool says it scored as correct, and those that it got no answer for.
type tally struct{ correct, errors int }
