package engine

import (
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/schema"
	"github.com/skilldrill/skilldrill/internal/secret"
)

const masked = "***"

// secrets are what a task has met in fields marked sensitive, and the variables that its skills have echoed.
// They are masked by value, so they stay hidden wherever a later step copies them. True and false cannot be,
// and go by their field's name.
type secrets struct {
	values, flags map[string]bool
	ofFields      bool // some may have come from a sensitive field
}

func (s *secrets) any() bool { return s.values != nil }

func (s *secrets) note(shape *schema.Shape, value any) {
	if shape.HasSensitive() {
		s.compare("", value, shape.Mask(value), false)
	}
}

// compare notes whatever the shape has hidden of a value.
func (s *secrets) compare(field string, value, shown any, hidden bool) {
	hidden = hidden || shown == masked
	switch value := value.(type) {
	case nil:
	case []any:
		items, _ := shown.([]any)
		for i, item := range value {
			if hidden {
				s.compare(field, item, nil, true)
			} else {
				s.compare(field, item, items[i], false)
			}
		}
	case map[string]any:
		fields, _ := shown.(map[string]any)
		for key, inner := range value {
			s.compare(key, inner, fields[key], hidden)
		}
	default:
		if !hidden || value == "" {
			return
		}
		s.prepare()
		s.ofFields = true
		if _, isFlag := value.(bool); isFlag {
			s.flags[field] = true
		} else {
			s.values[jsonvalue.Text(value)] = true
		}
	}
}

// noteVariables takes the values from the process environment that a skill has put in its data.
func (s *secrets) noteVariables(values []string) {
	for _, value := range values {
		s.prepare()
		s.values[value] = true
	}
}

// reaching returns the secrets that a call's messages could quote. A variable can only get there through its input.
func (s *secrets) reaching(input any) []string {
	if s.ofFields || !s.any() || !s.masker().Finds(string(jsonvalue.Encode(input))) {
		return nil // with sensitive fields, no message quotes anything
	}
	return slices.Collect(maps.Keys(s.values))
}

func (s *secrets) prepare() {
	if s.values == nil {
		s.values, s.flags = map[string]bool{}, map[string]bool{}
	}
}

func (s *secrets) restore(values, flags []string, onlyVariables bool) {
	if len(values)+len(flags) > 0 {
		s.prepare()
		s.ofFields = s.ofFields || !onlyVariables
	}
	for _, value := range values {
		s.values[value] = true
	}
	for _, flag := range flags {
		s.flags[flag] = true
	}
}

func (s *secrets) clone() secrets {
	return secrets{maps.Clone(s.values), maps.Clone(s.flags), s.ofFields}
}

func (s *secrets) absorb(other secrets) {
	if other.any() {
		s.prepare()
		s.ofFields = s.ofFields || other.ofFields
		maps.Copy(s.values, other.values)
		maps.Copy(s.flags, other.flags)
	}
}

func (s *secrets) masker() *secret.Masker {
	if !s.any() {
		return nothingHidden
	}
	m := &secret.Masker{Mark: masked, Shortest: secret.ShortestInText, Flags: s.flags}
	m.Add(slices.Collect(maps.Keys(s.values))...)
	return m
}

// nothingHidden spares the usual task, which has no sensitive field, from making a masker.
var nothingHidden = &secret.Masker{}

func maskedFailure(hide *secret.Masker, f *failure.Failure) *failure.Failure {
	if f == nil || hide == nothingHidden {
		return f
	}
	hidden := *f
	hidden.Message = hide.Text(f.Message)
	return &hidden
}
