package schema

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// schemaObject fills one subschema from its keywords.
type schemaObject struct {
	reader   *shapeReader
	sub      *subschema
	keywords map[string]any
	pointer  string
}

func (o schemaObject) readFields() {
	o.sub.properties = o.named("properties")
	o.sub.fields = slices.Sorted(maps.Keys(o.sub.properties))
	required, _ := o.keywords["required"].([]any)
	for _, name := range required {
		o.sub.required = append(o.sub.required, jsonvalue.Text(name))
	}
	patterns := o.named("patternProperties")
	for _, source := range slices.Sorted(maps.Keys(patterns)) {
		if pattern, err := regexp.Compile(source); err == nil { // Compile reports a bad one
			o.sub.patterns = append(o.sub.patterns, patternProperty{pattern, patterns[source]})
		}
	}
	o.sub.additional = o.one("additionalProperties")
	o.sub.allowsMore = len(patterns) > 0 || o.sub.additional != nil || o.one("unevaluatedProperties") != nil
	o.sub.leftovers = o.each("unevaluatedProperties", "unevaluatedItems", "contains")
}

func (o schemaObject) readItems() {
	if _, isTuple := o.keywords["items"].([]any); isTuple { // drafts before 2020-12
		o.sub.prefix, o.sub.items = o.list("items"), o.one("additionalItems")
		return
	}
	o.sub.prefix, o.sub.items = o.list("prefixItems"), o.one("items")
}

func (o schemaObject) readCombinations() {
	o.sub.always = append(o.referred("$ref"), o.list("allOf")...)
	o.sub.sometimes = slices.Concat(o.each("then", "else"), o.referred("$dynamicRef"), o.referred("$recursiveRef"))
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if branches := o.list(keyword); len(branches) > 0 {
			o.sub.choices = append(o.sub.choices, branches)
			o.sub.sometimes = append(o.sub.sometimes, branches...)
		}
	}
	for _, keyword := range []string{"dependentSchemas", "dependencies"} {
		o.sub.sometimes = slices.AppendSeq(o.sub.sometimes, maps.Values(o.named(keyword)))
	}
}

func (o schemaObject) referred(keyword string) []*subschema {
	reference, ok := o.keywords[keyword].(string)
	if !ok {
		return nil
	}
	target, pointer, ok := o.reader.resolve(reference)
	if !ok {
		o.sub.allowsMore = true // it may declare anything
		return nil
	}
	return []*subschema{o.child(target, pointer)}
}

// one returns nil for a keyword that is absent or false.
func (o schemaObject) one(keyword string) *subschema {
	value := o.keywords[keyword]
	if value == nil || value == false {
		return nil
	}
	return o.child(value, o.pointer+"/"+keyword)
}

func (o schemaObject) each(keywords ...string) (found []*subschema) {
	for _, keyword := range keywords {
		if sub := o.one(keyword); sub != nil {
			found = append(found, sub)
		}
	}
	return found
}

func (o schemaObject) list(keyword string) (found []*subschema) {
	values, _ := o.keywords[keyword].([]any)
	for i, value := range values {
		found = append(found, o.child(value, o.pointer+"/"+keyword+"/"+strconv.Itoa(i)))
	}
	return found
}

func (o schemaObject) named(keyword string) map[string]*subschema {
	values, ok := o.keywords[keyword].(map[string]any)
	if !ok {
		return nil
	}
	found := make(map[string]*subschema, len(values))
	for name, value := range values {
		found[name] = o.child(value, o.pointer+"/"+keyword+"/"+escapeKey(name))
	}
	return found
}

func (o schemaObject) child(value any, pointer string) *subschema {
	child := o.reader.read(value, pointer)
	o.reader.holders[child] = append(o.reader.holders[child], o.sub)
	return child
}
