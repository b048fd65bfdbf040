package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

const (
	masked = "***"
	// A shorter value is masked only where it stands alone; within text it would match by chance.
	shortestInText = 3
)

// secrets are the values that a task has met in fields marked sensitive. They are masked by value,
// so they stay hidden wherever a later step copies them.
type secrets []string

func (s *secrets) note(values []any) {
	for _, value := range values {
		switch value := value.(type) {
		case nil, bool:
		case []any:
			s.note(value)
		case map[string]any:
			for _, field := range value {
				s.note([]any{field})
			}
		default:
			if text := jsonvalue.Text(value); text != "" {
				*s = append(*s, text)
			}
		}
	}
}

// masker hides a set of secrets.
type masker struct {
	whole  map[string]bool
	inText *strings.Replacer
}

func (s secrets) masker() masker {
	m := masker{whole: make(map[string]bool, len(s))}
	// Longest first, so that a secret that holds another is hidden whole.
	sorted := slices.SortedFunc(slices.Values(s), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, secret := range slices.Compact(sorted) {
		if m.whole[secret] = true; len(secret) >= shortestInText {
			pairs = append(pairs, secret, masked, strings.Trim(string(jsonvalue.Encode(secret)), `"`), masked)
		}
	}
	m.inText = strings.NewReplacer(pairs...)
	return m
}

func (m masker) text(text string) string { return m.inText.Replace(text) }

func (m masker) failure(f *failure.Failure) *failure.Failure {
	if f == nil || len(m.whole) == 0 {
		return f
	}
	hidden := *f
	hidden.Message = m.text(f.Message)
	return &hidden
}

func (m masker) value(value any) any {
	if len(m.whole) == 0 {
		return value
	}
	switch value := value.(type) {
	case nil, bool:
		return value
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = m.value(item)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			fields[m.text(key)] = m.value(field)
		}
		return fields
	}
	if m.whole[jsonvalue.Text(value)] {
		return masked
	}
	if text, isText := value.(string); isText {
		return m.text(text)
	}
	return value
}
