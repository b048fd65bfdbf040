package schema

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// The keywords of JSON Schema, by what they hold, those that OpenAPI adds, and our own "sensitive".
const (
	namedSchemaKeywords = "properties patternProperties dependentSchemas $defs definitions"
	schemaKeywords      = "items prefixItems additionalItems unevaluatedItems contains additionalProperties " +
		"unevaluatedProperties propertyNames allOf anyOf oneOf not if then else contentSchema"
	valueKeywords = "$schema $id id $ref $anchor $comment $dynamicRef $dynamicAnchor $recursiveRef $recursiveAnchor " +
		"$vocabulary type enum const multipleOf maximum exclusiveMaximum minimum exclusiveMinimum maxLength minLength " +
		"pattern maxItems minItems uniqueItems maxContains minContains maxProperties minProperties required " +
		"dependentRequired dependencies format contentEncoding contentMediaType title description default " +
		"deprecated readOnly writeOnly examples example nullable discriminator sensitive"
)

// Misspelt finds near misses of keywords, such as min_length. JSON Schema ignores an unknown
// keyword, so the check that its author meant would never run.
func Misspelt(node *document.Node) problem.List {
	speller := speller{
		keywords:     strings.Fields(namedSchemaKeywords + " " + schemaKeywords + " " + valueKeywords),
		namedSchemas: strings.Fields(namedSchemaKeywords),
		schemas:      strings.Fields(schemaKeywords),
	}
	speller.check(node)
	return speller.problems
}

type speller struct {
	keywords, namedSchemas, schemas []string
	problems                        problem.List
}

func (s *speller) check(node *document.Node) {
	for _, item := range node.Items {
		s.check(item)
	}
	for _, field := range node.Fields {
		switch {
		case slices.Contains(s.schemas, field.Key):
			s.check(field.Value)
		case slices.Contains(s.namedSchemas, field.Key):
			for _, named := range field.Value.Fields {
				s.check(named.Value)
			}
		case !strings.HasPrefix(field.Key, "x-"):
			if meant := problem.Misspelling(field.Key, s.keywords); meant != "" {
				s.problems.Addf(field.At, "unknown schema keyword %q; did you mean %q?", field.Key, meant)
			}
		}
	}
}
