package golden

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Terms identifies all that a case asks and demands beyond its input, expect and not.
// It is empty for a plain case. Two cases are comparable only if their terms are equal.
func (c *Case) Terms() string {
	if c.StoredTerms != "" || c.Context == nil && c.demands() == "" {
		return c.StoredTerms
	}
	return digest(c.setting()+"\x00"+c.demands(), idLength)
}

// demands spells what is expected beyond expect and not. It is empty for a plain case.
func (c *Case) demands() string {
	if !c.All && len(c.Neutral) == 0 && c.Arguments == nil {
		return ""
	}
	return string(jsonvalue.Encode([]any{c.All, c.Neutral, c.Arguments}))
}

// Expected spells the skills that the case expects.
func (c *Case) Expected() string {
	if c.All {
		return strings.Join(c.Expect, " and ")
	}
	return strings.Join(c.Expect, " or ")
}

func (c *Case) tolerates(skill string, neutral []string) bool {
	return slices.Contains(neutral, skill) || slices.Contains(c.Neutral, skill)
}
