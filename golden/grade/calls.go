package grade

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/toolname"
)

// madeCall is a call, and the turn in which it was made.
type madeCall struct {
	transcript.ToolCall
	turn int
	// taken is set once it has met an expectation, and explained if it could have met one so far.
	taken, explained bool
}

// inOrder goes by replies, since a model has seen no result of a reply's calls when it makes them.
// So each tool must come in a later reply than the one before it, while calls of one tool may share a reply.
// Paying before the order is looked up is not made good by paying again.
func (f *findings) inOrder(wanted []golden.ExpectedCall, conversation transcript.Conversation) {
	var calls []madeCall
	for i, turn := range conversation {
		for _, call := range turn.Calls {
			calls = append(calls, madeCall{ToolCall: call, turn: i})
		}
	}
	previous, previousTurn := "", -1 // of the last expectation that was met
	for _, want := range wanted {
		inTime := func(c madeCall) bool {
			return !c.taken && (c.turn > previousTurn || c.turn == previousTurn && want.Name == previous)
		}
		early := slices.IndexFunc(calls, func(c madeCall) bool { return !inTime(c) && !c.explained && meets(want)(c.ToolCall) })
		at := slices.IndexFunc(calls, func(c madeCall) bool { return inTime(c) && meets(want)(c.ToolCall) })
		near := slices.IndexFunc(calls, func(c madeCall) bool { return inTime(c) && named(want)(c.ToolCall) })
		switch about := "calls " + want.Name; {
		case early >= 0 && calls[early].turn == previousTurn:
			f.add("calls", about, "it did so together with "+previous+", before it had the result")
		case early >= 0:
			f.add("calls", about, "it did so before "+previous)
		case at >= 0:
			f.add("calls", about)
			calls[at].taken, previous, previousTurn = true, want.Name, calls[at].turn
		case near >= 0:
			f.add("calls", about, want.Differences(calls[near].Arguments)...)
		default:
			f.add("calls", about, "it called "+cmp.Or(phrase.List(namesOf(conversation.Calls()), 6), "nothing"))
		}
		for i := range calls {
			calls[i].explained = calls[i].explained || meets(want)(calls[i].ToolCall)
		}
	}
}

func named(want golden.ExpectedCall) func(transcript.ToolCall) bool {
	return func(call transcript.ToolCall) bool {
		// A host writes an MCP tool as mcp__SERVER__TOOL.
		return strings.EqualFold(call.Name, want.Name) || toolname.Prefixed(call.Name, want.Name) ||
			slices.Contains(call.Skills, want.Skill)
	}
}

func meets(want golden.ExpectedCall) func(transcript.ToolCall) bool {
	return func(call transcript.ToolCall) bool {
		return named(want)(call) && len(want.Differences(call.Arguments)) == 0
	}
}

func namesOf(calls []transcript.ToolCall) (names []string) {
	for _, call := range calls {
		names = append(names, call.Name)
	}
	return names
}
