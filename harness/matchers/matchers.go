// Package matchers runs a golden set as Ginkgo specs, and has Gomega matchers for its result.
//
// What errors left open matches neither way: both To and NotTo fail on it.
package matchers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/goldenset"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// PassAllGates matches a *goldenset.Result for which `skilldrill run` would exit 0.
func PassAllGates() types.GomegaMatcher {
	return &matcher{subject: "the golden set", find: func(result *goldenset.Result) ([]finding, error) {
		return []finding{{result.Verdict, result.String()}}, nil
	}}
}

// PassGate matches a result in which every gate of this name passed, such as "accuracy". A warning is no pass.
func PassGate(name string) types.GomegaMatcher {
	return named("gate", name, func(result *goldenset.Result, each func(string, finding)) {
		for _, g := range result.Gates {
			each(g.Name, finding{g.Status, g.String()})
		}
	})
}

// PassCase matches a result in which the case passed on every model, whether or not it is gated.
func PassCase(id string) types.GomegaMatcher {
	return named("case", id, func(result *goldenset.Result, each func(string, finding)) {
		for _, c := range result.Cases {
			each(c.ID, finding{c.Status, c.String()})
		}
	})
}

type finding struct {
	status goldenset.Status
	text   string
}

// named refuses a name that is not there, which NotTo would otherwise accept.
func named(noun, wanted string, list func(*goldenset.Result, func(name string, f finding))) *matcher {
	return &matcher{subject: noun + " " + wanted, find: func(result *goldenset.Result) (found []finding, err error) {
		var names []string
		list(result, func(name string, f finding) {
			if names = append(names, name); name == wanted {
				found = append(found, f)
			}
		})
		if len(found) == 0 {
			slices.Sort(names)
			return nil, fmt.Errorf("the run has no %s %q%s", noun, wanted, problem.Suggest(wanted, slices.Compact(names)))
		}
		return found, nil
	}}
}

type matcher struct {
	subject  string
	find     func(*goldenset.Result) ([]finding, error)
	evidence string
}

func (m *matcher) Match(actual any) (bool, error) {
	result, _ := actual.(*goldenset.Result)
	if result == nil {
		return false, fmt.Errorf("expected the result of goldenset.Run, and got %T or nil", actual)
	}
	found, err := m.find(result)
	if err != nil {
		return false, err
	}
	texts := map[goldenset.Status][]string{}
	for _, f := range found {
		texts[f.status] = append(texts[f.status], f.text)
	}
	failed, open := slices.Concat(texts[gate.Fail], texts[gate.Warn]), texts[gate.Inconclusive]
	if len(texts[gate.Pass]) == 0 {
		open = append(open, texts[gate.NotJudged]...)
	}
	switch {
	case len(failed) > 0:
		m.evidence = strings.Join(failed, "\n")
		return false, nil
	case len(open) > 0:
		return false, fmt.Errorf("%s neither passed nor failed:\n%s", m.subject, strings.Join(open, "\n"))
	default:
		m.evidence = strings.Join(texts[gate.Pass], "\n")
		return true, nil
	}
}

func (m *matcher) FailureMessage(any) string {
	return "Expected " + m.subject + " to pass:\n" + m.evidence
}

func (m *matcher) NegatedFailureMessage(any) string {
	return "Expected " + m.subject + " to fail:\n" + m.evidence
}
