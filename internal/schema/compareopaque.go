package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// The keywords that a comparison does not reason about, each with those that its meaning depends on.
const opaqueKeywords = "anyOf oneOf not if+then+else contains+minContains+maxContains propertyNames minProperties " +
	"maxProperties patternProperties+additionalProperties dependentRequired dependentSchemas dependencies " +
	"contentEncoding+contentMediaType+contentSchema"

// The keywords that make no value valid or invalid. A definition counts where it is used.
const idleKeywords = "title description examples example deprecated readOnly writeOnly sensitive discriminator " +
	"$comment $defs definitions $anchor $id id $schema"

// unproven counts any difference in an opaque keyword as breaking.
func (c *comparison) unproven(at place, was, now Shape) {
	old, current := c.before.opaque(was), c.after.opaque(now)
	all := maps.Clone(old)
	maps.Copy(all, current)
	for keyword := range all {
		if !slices.Equal(encoded(old[keyword]), encoded(current[keyword])) {
			c.note(at, true, "differs in %s, which cannot be proved compatible", keyword)
		}
	}
}

// opaque returns what a shape says that can only be compared for equality, by keyword.
func (r *shapeReader) opaque(s Shape) map[string][]any {
	found := map[string][]any{}
	root, _ := r.root.(map[string]any)
	draft, _ := root["$schema"].(string)
	for _, sub := range s.certain {
		keywords := sub.keywords()
		add := func(name string, value any) { found[name] = append(found[name], r.stripped(value, map[string]int{})) }
		for group := range strings.FieldsSeq(opaqueKeywords) {
			if names := strings.Split(group, "+"); keywords[names[0]] != nil {
				part := maps.Clone(keywords)
				maps.DeleteFunc(part, func(name string, _ any) bool { return !slices.Contains(names, name) })
				add(names[0], part)
			}
		}
		// These depend on all that is beside them.
		for _, name := range []string{"unevaluatedProperties", "unevaluatedItems", "$dynamicRef", "$recursiveRef"} {
			if keywords[name] != nil {
				add(name, keywords)
			}
		}
		for name, unusual := range map[string]bool{"items": false, "additionalItems": false, "exclusiveMinimum": true, "exclusiveMaximum": true} {
			if keywords[name] == unusual {
				add(name, keywords)
			}
		}
		// Older drafts ignore what is beside a $ref.
		if reference, ok := keywords["$ref"].(string); ok {
			if _, _, local := r.resolve(reference); !local || strings.Contains(draft, "draft-0") && constrains(keywords) > 1 {
				add("$ref", keywords)
			}
		}
		if sub.written == false {
			add("a schema of false", false)
		}
		if sub.pointer == "" && strings.Contains(draft, "draft-0") && strings.Contains(jsonvalue.Text(r.root), `"$ref"`) {
			add("$schema", strings.Contains(draft, "draft-04"))
		}
	}
	return found
}

func isIdle(keyword string) bool {
	known := strings.Fields(namedSchemaKeywords + " " + schemaKeywords + " " + valueKeywords)
	return !slices.Contains(known, keyword) || slices.Contains(strings.Fields(idleKeywords), keyword)
}

func constrains(keywords map[string]any) (count int) {
	for keyword := range keywords {
		if !isIdle(keyword) {
			count++
		}
	}
	return count
}

// stripped returns a schema without its annotations, with each definition spelt out where it is first used.
func (r *shapeReader) stripped(value any, met map[string]int) any {
	if list, ok := value.([]any); ok {
		each := make([]any, len(list))
		for i, item := range list {
			each[i] = r.stripped(item, met)
		}
		return each
	}
	keywords, ok := value.(map[string]any)
	if !ok {
		return value
	}
	bare := map[string]any{}
	for _, keyword := range slices.Sorted(maps.Keys(keywords)) {
		switch value := keywords[keyword]; {
		case isIdle(keyword):
		case keyword == "$ref":
			bare[keyword] = r.strippedReference(jsonvalue.Text(value), met)
		case keyword == "$dynamicRef" || keyword == "$recursiveRef":
			bare[keyword] = r.root
		case slices.Contains([]string{"required", "enum", "type"}, keyword):
			bare[keyword] = encoded(listOf(value))
		case slices.Contains(strings.Fields(schemaKeywords), keyword):
			bare[keyword] = r.stripped(value, met)
		case keyword == "dependencies" || slices.Contains(strings.Fields(namedSchemaKeywords), keyword):
			children, named := childrenOf(value), map[string]any{}
			for _, name := range slices.Sorted(maps.Keys(children)) {
				named[name] = r.stripped(children[name], met)
			}
			bare[keyword] = named
		default:
			bare[keyword] = value
		}
	}
	return bare
}

func (r *shapeReader) strippedReference(reference string, met map[string]int) any {
	target, pointer, ok := r.resolve(reference)
	if !ok {
		return []any{reference, r.root} // it may lead anywhere in the schema
	}
	if number, seen := met[pointer]; seen {
		return float64(number)
	}
	met[pointer] = len(met)
	return r.stripped(target, met)
}
