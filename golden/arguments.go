package golden

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/schema"
)

// Arguments are what the calls of the expected skills should hold.
type Arguments struct {
	// Calls has every expected skill. One with no calls listed needs only arguments that fit its schema.
	Calls map[string][]WantedCall `json:"calls"`
	// Closed refuses arguments that are not listed.
	Closed bool `json:"closed,omitempty"`
	// BFCL compares values as that leaderboard does, in place of the schema and exact equality.
	BFCL bool `json:"bfcl,omitempty"`

	inputs map[string]input // by skill; a stored case has none, and its trials hold what was found
}

// WantedCall is one call, by the names of its arguments.
type WantedCall map[string]Wanted

// Wanted is one argument.
type Wanted struct {
	AnyOf    []any `json:"any_of,omitempty"` // empty allows any value
	Optional bool  `json:"optional,omitempty"`
	// Min and Max bound a number, and include their ends.
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
}

func (w Wanted) inRange(value any) bool {
	if w.Min == nil && w.Max == nil || value == nil && w.Optional {
		return true
	}
	number, err := strconv.ParseFloat(string(jsonvalue.Encode(value)), 64)
	return err == nil && (w.Min == nil || number >= *w.Min) && (w.Max == nil || number <= *w.Max)
}

// input is what a skill takes. It is zero for a skill with no schema.
type input struct {
	schema *schema.Schema
	shape  *schema.Shape
	bfcl   bfclParameters
}

// ArgumentCheck is what was found in the arguments of a trial that chose rightly.
type ArgumentCheck struct {
	Problems []string `json:"problems,omitempty"` // each names its skill and argument
}

// CheckArguments is nil when there is nothing to judge: the case expects no arguments, the router gives none,
// or it called no expected skill.
func (c *Case) CheckArguments(calls []route.Call) *ArgumentCheck {
	if c.Arguments == nil {
		return nil
	}
	bySkill := map[string][]string{}
	for _, call := range calls {
		if _, expected := c.Arguments.Calls[call.Skill]; expected {
			bySkill[call.Skill] = append(bySkill[call.Skill], call.Arguments)
		}
	}
	if len(bySkill) == 0 {
		return nil
	}
	check := &ArgumentCheck{}
	for _, skill := range slices.Sorted(maps.Keys(bySkill)) {
		for _, found := range c.Arguments.check(skill, bySkill[skill]) {
			check.Problems = append(check.Problems, skill+": "+found)
		}
	}
	return check
}

func (a *Arguments) check(skill string, texts []string) (problems []string) {
	wanted, takes := a.Calls[skill], a.inputs[skill]
	given := make([]map[string]any, len(texts))
	for i, text := range texts {
		var err error
		if given[i], err = decodeArguments(text); err != nil {
			return []string{"the arguments cannot be read: " + err.Error()}
		}
	}
	if len(wanted) == 0 {
		for _, call := range given {
			problems = append(problems, takes.invalid(call)...)
		}
		return problems
	}
	if len(wanted) != len(given) {
		return []string{fmt.Sprintf("want %s, got %d", phrase.Plural(len(wanted), "call"), len(given))}
	}
	differences := make([][][]string, len(wanted))
	for i := range wanted {
		for _, call := range given {
			differences[i] = append(differences[i], a.differences(takes, wanted[i], call))
		}
	}
	return unmatched(differences)
}

func decodeArguments(text string) (map[string]any, error) {
	if text = strings.TrimSpace(text); text == "" || text == "null" {
		return map[string]any{}, nil
	}
	value, err := jsonvalue.Decode([]byte(text))
	object, isObject := value.(map[string]any)
	if err == nil && !isObject {
		err = fmt.Errorf("they are a JSON %s, not an object", jsonvalue.TypeOf(value))
	}
	return object, err
}

// invalid judges a call as the skill would get it, with defaults filled in.
func (in input) invalid(call map[string]any) (problems []string) {
	if in.schema == nil {
		return nil
	}
	for _, fault := range in.schema.ValidateDiscreetly(in.shape.Fill(call), in.shape) {
		problems = append(problems, "against the schema: "+fault)
	}
	return problems
}

func (a *Arguments) differences(takes input, wanted WantedCall, call map[string]any) (problems []string) {
	report := func(name, format string, args ...any) {
		problems = append(problems, fmt.Sprintf("argument %q ", name)+fmt.Sprintf(format, args...))
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		want := wanted[name]
		switch value, given := call[name]; {
		case !given && !want.Optional:
			report(name, "is missing")
		case !want.inRange(value) && !takes.hides(name, []any{value}):
			report(name, "is %s, want from %g to %g", quote(value), *cmp.Or(want.Min, new(math.Inf(-1))), *cmp.Or(want.Max, new(math.Inf(1))))
		case !given, want.inRange(value) && a.accepts(takes, name, want, value):
		case takes.hides(name, append([]any{value}, want.AnyOf...)):
			report(name, "differs in a sensitive value")
		case len(want.AnyOf) == 0:
			report(name, "cannot be %s", quote(value))
		default:
			report(name, "is %s, want %s", quote(value), want.spelt())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(call)) {
		if _, listed := wanted[name]; a.Closed && !listed && (a.BFCL || call[name] != nil) {
			report(name, "is not expected")
		}
	}
	if len(problems) == 0 { // the schema would mostly say the same again
		return takes.invalid(call)
	}
	return problems
}

func (a *Arguments) accepts(takes input, name string, want Wanted, value any) bool {
	switch {
	case a.BFCL:
		return takes.bfcl.accepts(name, want, value)
	case value == nil && want.Optional, value != nil && len(want.AnyOf) == 0: // models write null for "not given"
		return true
	default:
		return slices.ContainsFunc(want.AnyOf, func(allowed any) bool { return equal(allowed, value) })
	}
}

func (in input) hides(name string, values []any) bool {
	return in.shape.HasSensitive() && slices.ContainsFunc(values, func(value any) bool {
		call := map[string]any{name: value}
		return !equal(in.shape.Mask(call), call)
	})
}

func equal(a, b any) bool { return len(jsonvalue.Diff(a, b, false, 0)) == 0 }

func (w Wanted) spelt() string {
	values := make([]string, len(w.AnyOf))
	for i, value := range w.AnyOf {
		values[i] = quote(value)
	}
	if len(values) == 1 {
		return values[0]
	}
	return "one of " + phrase.List(values, 5)
}

func quote(value any) string {
	return phrase.Shorten(string(jsonvalue.Encode(value)), 120)
}
