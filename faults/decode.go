package faults

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// placement holds the keys that every kind takes.
type placement struct {
	Route string `json:"route,omitempty"`
	Schedule
}

// Decode reads one fault from YAML, and returns every mistake with its line. The node is a map of
// kind, route, the keys of a Schedule and the kind's settings, or else text as Parse reads it.
func Decode(node *document.Node) (Fault, problem.List) {
	var problems problem.List
	if node.Kind == document.String {
		var err error
		at := node.At
		if node, err = textNode(node.Text, at); err != nil {
			problems.Add(at, err)
			return Fault{}, problems
		}
	}
	kind, err := kindOf(node)
	if err != nil {
		problems.Add(node.At, err)
		return Fault{}, problems
	}
	fault := Fault{Kind: kind, Settings: kind.settings(), At: node.At}
	var placed placement
	problems = append(document.DecodeLenient(node, &placed), document.DecodeLenient(node, fault.Settings)...)
	problems = append(problems, strayKeys(node, kind.Name, append(keysOf(fault.Settings), keysOf(&placed)...))...)
	// Elsewhere null means that a key was not given.
	if wrong, ok := fault.Settings.(*WrongValue); ok && node.Get("value") != nil {
		wrong.Value = node.Get("value").JSON()
	}
	fault.Route, fault.Schedule = placed.Route, placed.Schedule
	problems.Add(node.At, fault.Schedule.check())
	if checked, ok := fault.Settings.(interface{ check() error }); ok {
		problems.Add(node.At, checked.check())
	}
	return fault, problems
}

func kindOf(node *document.Node) (Kind, error) {
	written := node.Get("kind")
	var names []string
	for _, kind := range Kinds() {
		if written != nil && written.Text == kind.Name {
			return kind, nil
		}
		names = append(names, kind.Name)
	}
	if written == nil {
		return Kind{}, problem.New(node.At, "a fault needs a kind: one of %s", strings.Join(names, ", "))
	}
	return Kind{}, problem.New(written.At, "unknown fault %s; use one of %s",
		written.Quoted(), strings.Join(names, ", "))
}

// strayKeys finds unknown keys, and zeros, which would pass in silence for the default.
func strayKeys(node *document.Node, kind string, allowed []string) (problems problem.List) {
	for _, field := range node.Fields {
		key := strings.ToLower(field.Key)
		if key != "kind" && !slices.Contains(allowed, key) {
			problems.Addf(field.At, "%s has no setting %q; use one of %s", kind, field.Key, strings.Join(allowed, ", "))
		} else if isZero(field.Value.Text) && !slices.Contains([]string{"from", "value", "field", "late"}, key) {
			problems.Addf(field.At, "%s must be above zero", field.Key)
		}
	}
	return problems
}

func isZero(text string) bool {
	var duration Duration
	number, err := strconv.ParseFloat(text, 64)
	return err == nil && number == 0 || duration.UnmarshalText([]byte(text)) == nil && duration == 0
}

func keysOf(settings any) (keys []string) {
	for _, field := range reflect.VisibleFields(reflect.TypeOf(settings).Elem()) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}
