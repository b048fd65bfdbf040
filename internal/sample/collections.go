package sample

import (
	"maps"
	"slices"
	"strconv"
)

// objects proposes some with every declared field, and then with fewer, down to the required ones.
func (s *sampler) objects(keywords object, at subschema, wanted int) (proposals []any) {
	declared, _ := keywords["properties"].(object)
	var names []string
	for _, name := range list(keywords["required"]) {
		if name, ok := name.(string); ok && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	required, fewest := len(names), count(keywords, "minProperties", 0)
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		if !slices.Contains(names, name) && (!at.recursive() || len(names) < fewest) {
			names = append(names, name)
		}
	}
	for len(names) < fewest {
		names = append(names, "field"+strconv.Itoa(len(names)+1))
	}
	choices := make([][]any, len(names))
	for i, name := range names {
		schema, ok := declared[name]
		if !ok {
			schema = undeclared(keywords["additionalProperties"])
		}
		choices[i] = s.values(at.child(schema), wanted)
	}
	for size := len(names); size >= required; size-- {
		for variant := range wanted {
			fields := object{}
			for i, value := range combination(choices[:size], variant) {
				if len(choices[i]) > 0 {
					fields[names[i]] = value
				}
			}
			proposals = append(proposals, fields)
		}
	}
	return proposals
}

// undeclared returns the schema of a field or item, which is text if anything will do.
func undeclared(schema any) any {
	if schema == nil || schema == true {
		return object{"type": "string"}
	}
	return schema
}

// combination takes one value from each list of choices; each number gives another combination.
func combination(choices [][]any, number int) []any {
	picked := make([]any, len(choices))
	for i, values := range choices {
		if len(values) > 0 {
			picked[i], number = values[number%len(values)], number/len(values)
		}
	}
	return picked
}

// lists proposes some that are not empty, where that is allowed, and then the shortest.
func (s *sampler) lists(keywords object, at subschema, wanted int) (proposals []any) {
	leading, rest := list(keywords["prefixItems"]), keywords["items"]
	if tuple, ok := rest.([]any); ok {
		leading, rest = tuple, keywords["additionalItems"]
	}
	if contained := keywords["contains"]; contained != nil && len(leading) == 0 {
		both := contained
		if rest != nil {
			both = object{"allOf": []any{rest, contained}}
		}
		leading = slices.Repeat([]any{both}, count(keywords, "minContains", 1))
	}
	fewest := count(keywords, "minItems", 0)
	size := min(max(fewest, len(leading), 1), count(keywords, "maxItems", longest))
	if at.recursive() {
		size = fewest
	}
	different := wanted
	if keywords["uniqueItems"] == true {
		different += size - 1
	}
	var choices [][]any
	for _, schema := range leading[:min(len(leading), size)] {
		choices = append(choices, s.values(at.child(schema), different))
	}
	if more := size - len(choices); more > 0 {
		choices = append(choices, slices.Repeat([][]any{s.values(at.child(undeclared(rest)), different)}, more)...)
	}
	for variant := range wanted {
		items := []any{}
		for i, values := range choices {
			if len(values) == 0 {
				break
			}
			items = append(items, values[(variant+i)%len(values)])
		}
		proposals = append(proposals, items)
		if len(items) > fewest && variant == wanted-1 {
			proposals = append(proposals, items[:fewest])
		}
	}
	return proposals
}
