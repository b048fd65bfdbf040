package stub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// address says which requests a route takes. The skill, or the method and path, may be empty.
type address struct{ skill, method, path string }

func (a address) String() string {
	place := strings.TrimSpace(a.method + " " + a.path)
	switch {
	case a.skill == "":
		return place
	case place == "":
		return "skill " + a.skill
	default:
		return "skill " + a.skill + " (" + place + ")"
	}
}

type route struct {
	address
	at         problem.Position
	replies    []reply
	effect     *bool // nil to go by the skill
	honoursKey bool
	written    json.RawMessage
}

// keyPolicy is true for a backend that honours Idempotency-Key.
type keyPolicy bool

func (k *keyPolicy) UnmarshalText(text []byte) error {
	switch string(text) {
	case "honoured", "honored":
		*k = true
	case "ignored":
		*k = false
	default:
		return fmt.Errorf("unknown value %q; use one of honoured, ignored", text)
	}
	return nil
}

// find returns the first of the routes that fit best, or nil.
func (s *Stubs) find(wanted address) (best *route) {
	bestFit := 0
	for _, r := range s.routes {
		if fit := r.fit(wanted); fit > bestFit {
			best, bestFit = r, fit
		}
	}
	return best
}

// fit is zero for a route that does not take the request. The skill counts for more than the path,
// which a stubbed call may have lost with its base address.
func (r *route) fit(wanted address) int {
	skill := r.skill != "" && r.skill == wanted.skill
	place := r.method == wanted.method && r.path == wanted.path
	switch {
	case skill && place:
		return 4
	case skill && r.path == "":
		return 3
	case skill:
		return 2
	case place:
		return 1
	default:
		return 0
	}
}

// answer returns the first reply that applies.
func (r *route) answer(asked request) answer {
	for _, candidate := range r.replies {
		applies, err := candidate.applies(asked)
		if err != nil {
			return refusal(statusBrokenStub, "%s: when: %v", candidate.at, err)
		}
		if applies {
			return candidate.answer(asked)
		}
	}
	return refusal(http.StatusNotFound, "no reply of the stub for %s matches this request; add one at %s", r.address, r.at)
}
