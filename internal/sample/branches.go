package sample

import (
	"maps"
	"slices"
)

const mostBranches = 32

// branches flattens references, allOf and choices into plain schemas, one for each way to choose.
func (s *sampler) branches(at subschema) []subschema {
	keywords, _ := at.schema.(object)
	if s.budget--; s.budget < 0 || at.depth > deepest {
		return nil
	}
	plain := maps.Clone(keywords)
	for _, key := range []string{"$ref", "allOf", "anyOf", "oneOf", "if", "then", "else"} {
		delete(plain, key)
	}
	var steps [][]any // each is a choice of schemas
	if ref, ok := keywords["$ref"].(string); ok {
		at.refs = append(slices.Clip(at.refs), ref)
		steps = append(steps, []any{s.resolve(ref)})
	}
	for _, part := range list(keywords["allOf"]) {
		steps = append(steps, []any{part})
	}
	steps = append(steps, list(keywords["anyOf"]), list(keywords["oneOf"]))
	if keywords["if"] != nil {
		steps = append(steps, []any{object{"allOf": []any{keywords["if"], keywords["then"]}}, keywords["else"]})
	}
	found := []subschema{{schema: plain, refs: at.refs, depth: at.depth}}
	for _, choices := range steps {
		if len(choices) > 0 {
			found = s.extend(found, choices)
		}
	}
	return found
}

// extend joins each branch with each way through the choices. Those that recur come last.
func (s *sampler) extend(branches []subschema, choices []any) []subschema {
	var plain, recurring []subschema
	for _, branch := range branches {
		for _, choice := range choices {
			for _, way := range s.branches(branch.child(choice)) {
				joined := subschema{schema: merged(branch.schema, way.schema), refs: way.refs, depth: branch.depth}
				if len(way.refs) > len(branch.refs) && way.recursive() {
					recurring = append(recurring, joined)
				} else {
					plain = append(plain, joined)
				}
			}
		}
	}
	all := slices.Concat(plain, recurring)
	return all[:min(len(all), mostBranches)]
}

// merged returns keywords that ask for about what both schemas do.
func merged(first, second any) object {
	both := object{}
	a, _ := first.(object)
	b, _ := second.(object)
	maps.Copy(both, b)
	for key, value := range a {
		other, shared := b[key]
		x, isNumber := value.(float64)
		y, _ := other.(float64)
		switch {
		case !shared:
			both[key] = value
		case key == "required", key == "examples":
			both[key] = slices.Concat(list(value), list(other))
		case key == "properties":
			both[key] = mergedProperties(value, other)
		case key == "items" && len(list(value)) == 1:
			both[key] = object{"allOf": []any{value, other}}
		case isNumber && slices.Contains([]string{"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"}, key):
			both[key] = max(x, y)
		case isNumber && slices.Contains([]string{"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"}, key):
			both[key] = min(x, y)
		}
	}
	return both
}

func mergedProperties(first, second any) object {
	both := object{}
	a, _ := first.(object)
	b, _ := second.(object)
	maps.Copy(both, b)
	for name, schema := range a {
		if other, shared := b[name]; shared {
			schema = object{"allOf": []any{schema, other}}
		}
		both[name] = schema
	}
	return both
}
