package engine

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/schema"
)

const (
	masked = "***"
	// A shorter value is masked only where it stands alone; within text it would match by chance.
	shortestInText = 3
)

// secrets are what a task has met in fields marked sensitive. They are masked by value, so they
// stay hidden wherever a later step copies them. True and false cannot be, and go by their field's name.
type secrets struct{ values, flags map[string]bool }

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
		if _, isFlag := value.(bool); isFlag {
			s.flags[field] = true
		} else {
			s.values[jsonvalue.Text(value)] = true
		}
	}
}

func (s *secrets) prepare() {
	if s.values == nil {
		s.values, s.flags = map[string]bool{}, map[string]bool{}
	}
}

func (s *secrets) restore(values, flags []string) {
	if len(values)+len(flags) > 0 {
		s.prepare()
	}
	for _, value := range values {
		s.values[value] = true
	}
	for _, flag := range flags {
		s.flags[flag] = true
	}
}

func (s *secrets) clone() secrets { return secrets{maps.Clone(s.values), maps.Clone(s.flags)} }

func (s *secrets) absorb(other secrets) {
	if other.any() {
		s.prepare()
		maps.Copy(s.values, other.values)
		maps.Copy(s.flags, other.flags)
	}
}

// masker hides a set of secrets.
type masker struct {
	secrets
	inText *strings.Replacer
}

func (s *secrets) masker() masker {
	var spellings []string
	for secret := range s.values {
		if len(secret) >= shortestInText {
			inJSON, inGo := string(jsonvalue.Encode(secret)), strconv.Quote(secret)
			spellings = append(spellings, secret, inJSON[1:len(inJSON)-1], inGo[1:len(inGo)-1], url.QueryEscape(secret), url.PathEscape(secret))
		}
	}
	// Longest first, so that a secret that holds another is hidden whole.
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, spelling := range slices.Compact(spellings) {
		pairs = append(pairs, spelling, masked)
	}
	return masker{secrets: *s, inText: strings.NewReplacer(pairs...)}
}

func (m masker) text(text string) string {
	if !m.any() {
		return text
	}
	return m.inText.Replace(text)
}

func (m masker) failure(f *failure.Failure) *failure.Failure {
	if f == nil || !m.any() {
		return f
	}
	hidden := *f
	hidden.Message = m.text(f.Message)
	return &hidden
}

// value returns a masked copy.
func (m masker) value(value any) any { return m.field("", value) }

func (m masker) field(name string, value any) any {
	switch value := value.(type) {
	case nil:
		return nil
	case bool:
		if m.flags[name] {
			return masked
		}
		return value
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = m.field(name, item)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			fields[m.text(key)] = m.field(key, field)
		}
		return fields
	}
	if m.values[jsonvalue.Text(value)] {
		return masked
	}
	if text, isText := value.(string); isText {
		return m.text(text)
	}
	return value
}
