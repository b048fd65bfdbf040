package drill

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
)

const (
	// mostTries is how often a program may send a request that keeps failing. No step may be set to more.
	mostTries = 11
	// timerSlack forgives a timer that rings a moment early.
	timerSlack = 10 * time.Millisecond
)

// These verdicts need only a ledger, so they hold for any client. Each returns nil for a pass.

func fails(verdict, format string, args ...any) *transcript.Finding {
	return &transcript.Finding{Verdict: verdict, Severity: transcript.Fails, Detail: fmt.Sprintf(format, args...)}
}

func undecided(verdict, format string, args ...any) *transcript.Finding {
	return &transcript.Finding{Verdict: verdict, Severity: transcript.Inconclusive, Detail: fmt.Sprintf(format, args...)}
}

func requestOf(e faults.Entry) string {
	if e.Method == "" {
		return "the call"
	}
	return e.Method + " " + e.Path
}

func fired(ledger faults.Ledger, fault faults.Fault) *transcript.Finding {
	switch {
	case ledger.Fired[fault.Kind.Name] > 0:
		return nil
	case ledger.Requests == 0:
		return undecided("fired", "%s never fired: no request arrived", fault)
	default:
		return undecided("fired", "%s never fired: it fitted none of the requests", fault)
	}
}

// retryAfterWaited follows each refused request to its retry: the same request or, if that never
// comes, the next to the same place. Others may have been on their way already.
func retryAfterWaited(ledger faults.Ledger) *transcript.Finding {
	for i, refused := range ledger.Entries {
		if refused.NotBefore.IsZero() {
			continue
		}
		later := after(refused, ledger.Entries[i+1:])
		retry := slices.IndexFunc(later, sameCall(refused))
		if retry < 0 {
			retry = slices.IndexFunc(later, func(e faults.Entry) bool {
				return e.Route == refused.Route && requestOf(e) == requestOf(refused)
			})
		}
		if retry >= 0 && refused.NotBefore.Sub(later[retry].Arrived) > timerSlack {
			return fails("retry_after", "%s was sent again after %s, though Retry-After asked for %s", requestOf(refused),
				later[retry].Arrived.Sub(refused.Ended).Round(time.Millisecond),
				refused.NotBefore.Sub(refused.Ended).Round(100*time.Millisecond))
		}
	}
	return nil
}

// retriesBounded counts failed tries in a row: a request that succeeds many times is being polled.
func retriesBounded(ledger faults.Ledger, allowed int) *transcript.Finding {
	failures := map[string]int{}
	for _, e := range ledger.Entries {
		if failures[e.Hash] >= allowed {
			return fails("bounded_retries", "%s was sent again after it had failed as often as is allowed (%d)",
				requestOf(e), allowed)
		}
		if failures[e.Hash]++; !failed(e) {
			failures[e.Hash] = 0
		}
	}
	return nil
}

// programRetriesBounded also sees the tries of a program that puts a fresh time or nonce into each. Those can only
// be counted by route, where each request of the clean run may have its own tries.
func programRetriesBounded(ledger, clean faults.Ledger) *transcript.Finding {
	if found := retriesBounded(ledger, mostTries); found != nil {
		return found
	}
	usual, failures := map[string]int{}, map[string]int{}
	for _, e := range clean.Entries {
		usual[e.Route]++
	}
	for _, e := range ledger.Entries {
		if count := failures[e.Route]; clean.Dropped == 0 && count >= mostTries*max(usual[e.Route], 1) {
			return fails("bounded_retries", "%s was sent again after %d failures in a row", requestOf(e), count)
		}
		if failures[e.Route]++; !failed(e) {
			failures[e.Route] = 0
		}
	}
	return nil
}

// failed reports whether the client was left with no usable reply. A damaged field may pass for one.
func failed(e faults.Entry) bool {
	switch {
	case e.HungUp:
		return true
	case e.Fault == "" || e.Fault == "latency" || e.Fault == "pause" || damagesField(e.Fault):
		return e.Method != "" &&
			(e.Status == 0 || e.Status == http.StatusTooManyRequests || e.Status >= http.StatusInternalServerError)
	default:
		return true
	}
}

func namesOf(all []faults.Fault) []string {
	names := make([]string, len(all))
	for i, fault := range all {
		names[i] = fault.String()
	}
	return names
}

func faultsIn(entries []faults.Entry) string {
	var names []string
	for _, e := range entries {
		if e.Fault != "" {
			names = append(names, strings.TrimSuffix(e.Fault+" in "+e.Field, " in "))
		}
	}
	return strings.Join(slices.Compact(names), ", ")
}
