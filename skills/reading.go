package skills

import (
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// definition is what one place says of a skill. Several may add up to one skill.
type definition struct {
	*Skill
	format format
	// content is a digest of what the listing leaves out, to tell a copy from a namesake. It may be empty.
	content string
	// incomplete marks a definition whose file has a mistake, which needs no second complaint.
	incomplete bool
	// nested marks a definition that lies within another skill's folder.
	nested bool
}

// reading gathers what files say, and what is wrong with them.
type reading struct {
	definitions []definition
	problems    problem.List
	warnings    problem.List
	passedOver  problem.List
}

// skip passes over what the user may have meant as a skill, and so warns of it too.
func (r *reading) skip(at problem.Position, format string, args ...any) {
	r.warnings.Addf(at, format, args...)
	r.passedOver.Addf(at, format, args...)
}

func (r *reading) absorb(other reading) {
	r.definitions = append(r.definitions, other.definitions...)
	r.problems = append(r.problems, other.problems...)
	r.warnings = append(r.warnings, other.warnings...)
	r.passedOver = append(r.passedOver, other.passedOver...)
}

// add keeps a definition, read from node, if its name can be used.
func (r *reading) add(defined definition, node *document.Node) {
	name := node.Get("name")
	at := defined.Source
	if name != nil {
		at = name.At
	}
	switch {
	case name.IsCollection(): // reported when it was decoded
	case defined.Name == "":
		r.problems.Addf(at, `a skill needs a "name"`)
	case defined.Name == NoSkill:
		r.problems.Addf(at, "the name %q is reserved for the answer that no skill fits; choose another", NoSkill)
	case strings.ContainsFunc(defined.Name, unicode.IsControl):
		r.problems.Addf(at, "name %q holds a line break or another control character", defined.Name)
	default:
		// The description may be what a reported mistake was about.
		if defined.Description == "" && len(r.problems) > 0 && attemptsDescription(node) {
			defined.incomplete = true
		}
		if node != nil && defined.Written == nil {
			defined.Written = []Written{{Node: node}}
		}
		r.definitions = append(r.definitions, defined)
	}
}

func attemptsDescription(node *document.Node) bool {
	return node.Get("description").IsCollection() || node != nil && slices.ContainsFunc(node.Fields, func(field document.Field) bool {
		return problem.Misspelling(field.Key, []string{"description"}) != ""
	})
}

func (r *reading) decodeLenient(node *document.Node, out any) {
	r.problems = append(r.problems, document.DecodeLenient(node, out)...)
}

// warnOfMisspeltKeys is for lenient formats, where a slip would pass as some other tool's key.
func (r *reading) warnOfMisspeltKeys(node *document.Node, known ...string) {
	for _, field := range node.Fields {
		if meant := problem.Misspelling(strings.ToLower(field.Key), known); meant != "" && node.Get(meant) == nil {
			r.warnings.Addf(field.At, "key %q is ignored; did you mean %q?", field.Key, meant)
		}
	}
}

// rawSchema returns a schema as written, or nil if there is none.
func (r *reading) rawSchema(node *document.Node, key string) json.RawMessage {
	if given(node) == nil {
		return nil
	}
	if node.Kind != document.Map {
		r.problems.Addf(node.At, "%s must be a JSON Schema, which is a map, not %s", key, node.Kind)
		return nil
	}
	return node.JSON()
}

// phrases tidies examples or keywords, and drops the blank ones.
func phrases(written []string) []string {
	var kept []string
	for _, text := range written {
		if text = phrase.OneLine(text); text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return string(sum[:])
}
