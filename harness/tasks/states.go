package tasks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// StateNames lists every state of a task.
func StateNames() (names []string) {
	for _, state := range append(durable.RunnableStates(), task.HumanApproval, task.Done, task.Failed, task.Rejected, task.Cancelled) {
		names = append(names, string(state))
	}
	return names
}

// ParseStates reads states, in any letter case, with commas between them.
func ParseStates(text string) (states []task.StateName, err error) {
	for state := range strings.SplitSeq(strings.ToUpper(text), ",") {
		if !slices.Contains(StateNames(), state) {
			return nil, fmt.Errorf("unknown state %q%s", state, problem.Suggest(state, StateNames()))
		}
		states = append(states, task.StateName(state))
	}
	return states, nil
}
