// Package overview is the view model that every format of report draws from: each case with its status, the
// weakest and the most confused skills, drills by step and fault, and how a long list is cut short.
package overview

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// First keeps the first few of a list, and counts the rest.
func First[T any](list []T, most int) (kept []T, more int) {
	return list[:min(len(list), most)], max(len(list)-most, 0)
}

// Groups puts together the entries that share a key, in the order in which the keys first appear.
func Groups[T any, K comparable](list []T, keyOf func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, entry := range list {
		key := keyOf(entry)
		if _, seen := places[key]; !seen {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], entry)
	}
	return groups
}

// Prefix names a model, unless it is the run's only one.
func Prefix(result *harness.Result, model string) string {
	if model == "" || len(result.Models) == 1 && result.Models[0].Name == model {
		return ""
	}
	return "[" + model + "] "
}

// CaseNames names cases of the run or its baseline for a reader: by the ids that they were given, or else by their requests.
func CaseNames(result *harness.Result, ids []string) []string {
	if len(ids) == 0 {
		return nil
	}
	requests := map[string]string{}
	if baseline := result.Run.Baseline; baseline != nil {
		for i := range baseline.Cases {
			requests[baseline.Cases[i].ID] = baseline.Cases[i].Input
		}
	}
	for i := range result.Run.Cases {
		requests[result.Run.Cases[i].ID] = result.Run.Cases[i].Input
	}
	names := slices.Clone(ids)
	for i, id := range ids {
		if golden.LooksDerived(id) && requests[id] != "" {
			names[i] = `"` + phrase.Shorten(requests[id], 50) + `"`
		}
	}
	return names
}

// Expectation words what a case wants.
func Expectation(c *golden.Case) string {
	var parts []string
	if len(c.Expect) > 0 {
		parts = append(parts, c.Expected())
	}
	if len(c.Not) > 0 {
		parts = append(parts, "not "+strings.Join(c.Not, " or "))
	}
	if c.Weak {
		return strings.Join(parts, ", ") + " (weak label)"
	}
	return strings.Join(parts, ", ")
}
