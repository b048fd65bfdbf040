package lift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

const loadVerb = `(?:us(?:e[sd]?|ing)|load\w*|invok\w+|activat\w+|trigger\w*|call(?:s|ed)?|read(?:s)?|consult\w*|select\w*|open\w*)`

// saysLoaded matches statements such as "It uses the refund skill" and "The skill was invoked".
var saysLoaded = lazy.Regexp(`(?i)\b` + loadVerb + `\s+(?:\S+\s+){0,2}\W?skills?\b|` +
	`\bskills?(?:\.md)?\W?\s+(?:\S+\s+)?(?:is|are|was|were|gets|be|been)\s+` + loadVerb + `\b`)

// dropLoading takes from a case the expectations that only say that a skill is loaded. They could not hold without
// it, whatever the agent achieved. It returns those that it knew by their words, since it may be wrong about them.
func dropLoading(c *golden.Case, bodies []string) (byWords []string) {
	task, assignment := *c.Task, *c.Task.Assignment
	c.Task, task.Assignment = &task, &assignment
	expect := &assignment.Expect
	expect.Calls = slices.DeleteFunc(slices.Clone(expect.Calls), func(call golden.ExpectedCall) bool {
		isHostsLoader := slices.Contains([]string{"skill", "activate_skill", "load_skill"}, strings.ToLower(call.Name))
		return slices.Contains(bodies, call.Skill) || isHostsLoader
	})
	noted := func(text string, loads bool) bool {
		if loads {
			byWords = append(byWords, fmt.Sprintf("%q", text))
		}
		return loads
	}
	expect.Checks = slices.DeleteFunc(slices.Clone(expect.Checks), func(check *expr.Expr) bool {
		reads := func(variable string) bool {
			return slices.ContainsFunc(check.Paths(), func(path []string) bool { return path[0] == variable })
		}
		quotes := func(name string) bool {
			return strings.Contains(check.String(), `"`+name+`"`) || strings.Contains(check.String(), "'"+name+"'")
		}
		return noted(check.String(), reads("skills") || reads("calls") && slices.ContainsFunc(bodies, quotes))
	})
	expect.Statements = slices.DeleteFunc(slices.Clone(expect.Statements), func(statement string) bool {
		return noted(statement, saysLoaded().MatchString(statement))
	})
	return byWords
}

func expectsNothing(e *golden.Conduct) bool {
	return e.Answer == nil && len(e.Calls)+len(e.Never)+len(e.Files)+len(e.Ledger)+len(e.Checks)+len(e.Command)+len(e.Statements) == 0
}
