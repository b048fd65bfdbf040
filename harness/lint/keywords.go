package lint

import (
	"slices"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
	"github.com/skilldrill/skilldrill/skills"
)

const keywordRule = "schema-keyword"

func keywordRules() []Rule {
	return []Rule{
		{
			ID: keywordRule, Severity: Error, Finds: "A misspelt keyword in a schema, such as min_length",
			Fix: "correct it; JSON Schema ignores a keyword that it does not know",
			check: func(s *subject, r report) {
				for one, skill := range s.misspelt {
					r.skill(skill, one.At, "%s", one.Message)
				}
			},
		},
		{
			ID: "required-unknown", Severity: Warning, check: eachSkill(checkRequiredNames),
			Finds: "A required name that is not among the schema's properties", Fix: "correct the name, or declare the property",
		},
	}
}

// misspeltKeywords covers imported tools too, whose schemas the loader leaves alone.
func misspeltKeywords(own []*skills.Skill) map[problem.Problem]*skills.Skill {
	found := map[problem.Problem]*skills.Skill{}
	for _, skill := range own {
		input, output := skill.WrittenSchemas()
		for _, node := range []*document.Node{input, output} {
			if node == nil {
				continue
			}
			for _, one := range schema.Misspelt(node) {
				found[one] = skill
			}
		}
	}
	return found
}

func checkRequiredNames(skill *skills.Skill, r report) {
	input, output := skill.WrittenSchemas()
	for _, p := range slices.Concat(partsOf(input), partsOf(output)) {
		// Where schemas are combined, another may declare the property.
		combined := p.within != nil && p.within.name == p.name && p.within.Get("$ref") == nil || len(p.alternatives()) > 0 ||
			p.Get("allOf") != nil || p.Get("$ref") != nil || p.Get("patternProperties") != nil
		var declared []string
		for _, property := range fields(p.Get("properties")) {
			declared = append(declared, property.Key)
		}
		if combined || len(declared) == 0 {
			continue
		}
		for _, name := range p.Get("required").Entries() {
			if name.Kind == document.String && !slices.Contains(declared, name.Text) {
				r.skill(skill, name.At, "%s requires %q, which is not a property%s", skill.Name, name.Text, problem.Suggest(name.Text, declared))
			}
		}
	}
}
