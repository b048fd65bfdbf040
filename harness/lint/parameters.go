package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/skills"
)

const mostRequired, deepNesting = 3, 3

var exampleCue = lazy.Regexp(`(?i)\d{4}|\d[:/-]\d|\be\.g\.|\b(?:example|such as|like)\b|yyyy|hh:mm|例|如`)

// These rules are about what a model must fill in, so they pass over outputs, and skills that no router is offered.
func parameterRules() []Rule {
	return []Rule{
		{
			ID: "many-required", Severity: Warning, check: eachInput(checkRequired),
			Finds: "More than three required parameters", Fix: "give some of them defaults, or split the skill; a model invents what the user did not say",
		},
		{
			ID: "deep-nesting", Severity: Warning, check: eachInput(checkNesting),
			Finds: "Parameters in three levels of objects", Fix: "flatten them to two levels at most",
		},
		{
			ID: "union-type", Severity: Warning, check: eachInput(checkUnions),
			Finds: "A parameter of several types, null aside", Fix: "give it one type, or make a parameter of each",
		},
		{
			ID: "boolean-default", Severity: Warning, check: eachInput(checkBooleans),
			Finds: "An optional boolean with no default", Fix: "add default: false or default: true",
		},
		{
			ID: "format-example", Severity: Warning, check: eachInput(checkFormats),
			Finds: "A parameter with a format or pattern, and no example", Fix: "add examples: [...], or show a value in its description",
		},
	}
}

func eachInput(check func(*skills.Skill, []part, report)) func(*subject, report) {
	return eachSkill(func(skill *skills.Skill, r report) {
		if input, _ := skill.WrittenSchemas(); input != nil && !skill.Hidden {
			check(skill, partsOf(input), r)
		}
	})
}

func checkRequired(skill *skills.Skill, parts []part, r report) {
	root := parts[0]
	// A strict tool must require everything, and marks what is optional as nullable.
	required := slices.DeleteFunc(texts(root.Get("required")), func(name string) bool {
		property := part{Node: root.Get("properties").Get(name)}
		return property.is("null") || slices.ContainsFunc(property.alternatives(), isNull)
	})
	if len(required) > mostRequired {
		r.skill(skill, keyAt(root.Node, "required"), "%s requires %d parameters: %s", skill.Name, len(required), phrase.List(required, 8))
	}
}

func checkNesting(skill *skills.Skill, parts []part, r report) {
	if i := slices.IndexFunc(parts, func(p part) bool { return p.level >= deepNesting }); i >= 0 {
		r.skill(skill, parts[i].at, "%s of %s lies %d objects deep", parts[i].name, skill.Name, parts[i].level)
	}
}

func isNull(node *document.Node) bool { return slices.Equal(texts(node.Get("type")), []string{"null"}) }

func checkUnions(skill *skills.Skill, parts []part, r report) {
	for _, p := range parts {
		kinds, shapes := texts(p.Get("type")), 0
		for _, one := range p.alternatives() {
			kinds = append(kinds, texts(one.Get("type"))...)
			if one.Get("properties") != nil || one.Get("$ref") != nil {
				shapes++
			}
		}
		kinds = slices.Compact(slices.Sorted(slices.Values(kinds)))
		kinds = slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return kind == "null" || kind == "integer" && slices.Contains(kinds, "number") })
		if name := cmp.Or(p.name, "the input"); len(kinds) > 1 {
			r.skill(skill, p.at, "%s of %s may be %s", name, skill.Name, strings.Join(kinds, " or "))
		} else if shapes > 1 {
			r.skill(skill, p.at, "%s of %s may have %d shapes", name, skill.Name, shapes)
		}
	}
}

func checkBooleans(skill *skills.Skill, parts []part, r report) {
	for _, p := range parts {
		if p.is("boolean") && !p.required && p.said("default") == nil && p.said("const") == nil {
			r.skill(skill, p.at, "%s of %s has no default, so leaving it out could mean either", p.name, skill.Name)
		}
	}
}

func checkFormats(skill *skills.Skill, parts []part, r report) {
	// There is one way to write these, or they only say how a value is stored.
	plain := strings.Fields("email idn-email uri url iri uuid hostname ipv4 ipv6 password binary byte int32 int64 float double")
	for _, p := range parts {
		keyword := "pattern"
		if format := p.Get("format"); format != nil && !slices.Contains(plain, format.Text) {
			keyword = "format"
		}
		shown := slices.ContainsFunc([]string{"examples", "example", "default", "enum", "const"}, func(key string) bool {
			node := p.said(key)
			return node != nil && (node.Text != "" && node.Kind != document.Null || len(node.Items) > 0)
		})
		if demand := p.Get(keyword); demand != nil && !p.is("integer") && !p.is("number") && !shown && !exampleCue().MatchString(strings.Join(texts(p.said("description")), " ")) {
			r.skill(skill, p.at, "%s of %s has the %s %q, and no example", p.name, skill.Name, keyword, demand.Text)
		}
	}
}
