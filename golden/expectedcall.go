package golden

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// ExpectedCall names a tool, or a skill that is loaded.
type ExpectedCall struct {
	Name      string // as written
	Skill     string // the skill of that name, if there is one
	Arguments WantedCall
}

func (l *loader) expectedCalls(written []*document.Node) (calls []ExpectedCall) {
	for _, node := range written {
		one := struct {
			Name      string         `json:"name"`
			Arguments *document.Node `json:"arguments"`
		}{Name: node.Text}
		if node.IsCollection() {
			l.decode(node, &one)
			l.refuseEmpty(node)
		}
		call := ExpectedCall{Name: strings.TrimSpace(one.Name)}
		if name, err := l.labels.resolve(call.Name); err == nil {
			call.Skill = name
		} else if call.Name == "" {
			l.problems.Addf(node.At, "a call is a tool's name, or a map with name and arguments")
		}
		if one.Arguments != nil && one.Arguments.Kind != document.Map {
			l.problems.Addf(one.Arguments.At, "arguments must be a map of values, not %s", one.Arguments.Kind)
		} else if one.Arguments != nil {
			call.Arguments = l.wantedCall(call.Name, input{}, one.Arguments)
		}
		calls = append(calls, call)
	}
	return calls
}

// Differences says how a call's arguments, as the model wrote them, differ from those that are expected.
func (c ExpectedCall) Differences(arguments string) []string {
	if c.Arguments == nil {
		return nil
	}
	given, err := decodeArguments(arguments)
	if err != nil {
		return []string{"the arguments cannot be read: " + err.Error()}
	}
	return new(Arguments).differences(input{}, c.Arguments, given)
}

// Forbids reports whether a call has the arguments that are listed under never.
// A number in quotes counts too, since many tools read it as the number.
func (c ExpectedCall) Forbids(arguments string) bool {
	given, _ := decodeArguments(arguments) // a call that cannot be read has no arguments
	for name, wanted := range c.Arguments {
		holds := func(value any) bool {
			return len(new(Arguments).differences(input{}, WantedCall{name: wanted}, map[string]any{name: value})) == 0
		}
		value, isGiven := given[name]
		if text, isText := value.(string); isText && !holds(value) {
			if number, err := jsonvalue.Decode([]byte(text)); err == nil {
				value = number
			}
		}
		if isGiven && !holds(value) || !isGiven && !wanted.Optional {
			return false
		}
	}
	return true
}

// warnOfUnofferedTools finds the slips under never that would leave it with nothing to catch.
// Only a case with stubs says which tools there are; a host or an agent brings its own.
func (s *Suite) warnOfUnofferedTools(c *Case) {
	stubbed := c.Task.StubbedTools()
	offered := append([]string{"read_file", "write_file"}, stubbed...)
	for _, never := range c.Task.Assignment.Expect.Never {
		if len(stubbed) > 0 && never.Skill == "" && !slices.Contains(offered, never.Name) {
			s.Warnings.Addf(c.Source, "never: %q has no stub, so a plain model is not offered it%s",
				never.Name, problem.Suggest(never.Name, stubbed))
		}
	}
}
