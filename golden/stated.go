package golden

import (
	"slices"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// aboutRouting matches the keys of other tools' entries that may say which skill should fire.
var aboutRouting = lazy.Regexp(`(?i)skill|trigger|activat|rout(e|ing)|invoke|^(not|forbid(den)?)$|^should`)

// forbids matches the keys that name skills which must not fire, such as forbidden_skills or should_not_route_to.
var forbids = lazy.Regexp(`(?i)^(not$|not[-_]?(expected|skill)|forbid|(should|must)[-_]?not)`)

func subjectKeys() []string { return []string{"skill", "skill_name"} }

// useStated adds to a case what its entry in another tool's file states beyond that format's own
// keys, such as expected_skill. It returns a warning for each such key that it cannot use.
func (l *loader) useStated(c *Case, p prompt, subject string) (unused problem.List) {
	var forbidding []document.Field
	for _, field := range p.entry.Fields {
		named := l.skillsNamed(field.Value)
		isExpected := isAmong(field.Key, expectedKeys())
		switch {
		case isAmong(field.Key, []string{shouldTriggerKey}) && saysTruth(field.Value, p.shouldTrigger):
		case isAmong(field.Key, subjectKeys()) && slices.Equal(named, []string{subject}):
		case isExpected && statesNoSkill(field.Value) && len(named) == 0 && (!p.shouldTrigger || p.guessed):
			c.Expect = []string{skills.NoSkill}
		case isExpected && len(named) > 0 && (p.guessed || p.shouldTrigger == slices.Contains(named, subject)):
			c.Expect = named
		case forbids().MatchString(field.Key) && len(named) > 0 && !slices.Contains(named, skills.NoSkill):
			forbidding = append(forbidding, field)
		case isExpected || aboutRouting().MatchString(field.Key):
			unused.Addf(field.At, "%s is ignored: it names no skill, or does not agree with the rest of the entry; "+
				"a mapping under cases in skilldrill.yaml can say what it means", field.Key)
		}
	}
	for _, field := range forbidding { // these come last, since a later key may change what is expected
		for _, name := range l.skillsNamed(field.Value) {
			if slices.Contains(c.Expect, name) {
				l.problems.Addf(field.At, "%q is both expected and forbidden; keep it in one list", name)
			}
			c.Not = slices.Compact(slices.Sorted(slices.Values(append(c.Not, name))))
		}
	}
	return unused
}

func saysTruth(node *document.Node, want bool) bool {
	var truth bool
	return len(document.Decode(node, &truth)) == 0 && truth == want
}

func statesNoSkill(node *document.Node) bool {
	return node.Kind != document.Map && len(node.Items) == 0 && meansNoSkill(node.Text) &&
		(node.Kind != document.String || !isBlank(node))
}

// skillsNamed gives the skills that a value names, sorted. It is empty unless every item names one.
func (l *loader) skillsNamed(value *document.Node) (names []string) {
	const longestName = 200 // prose is not worth the search for a similar name
	for _, item := range value.Entries() {
		if !isText(item) || len(item.Text) > longestName {
			return nil
		}
		name, err := l.labels.resolve(item.Text)
		if err != nil {
			return nil
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
