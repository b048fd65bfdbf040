package schema

import (
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// treatment is what an object does with a field.
type treatment int

const (
	refused treatment = iota // by additionalProperties: false
	dropped                  // by Prune, and refused in a workflow's inputs
	kept
)

// unnamed stands for a field that no schema names.
const unnamed = "\x00"

func (s Shape) treatmentOf(name string) treatment {
	for _, sub := range s.certain {
		declared := sub.properties[name]
		matched := slices.ContainsFunc(sub.patterns, func(p patternProperty) bool { return p.pattern.MatchString(name) })
		if declared == nil && !matched && sub.keywords()["additionalProperties"] == false || declared != nil && declared.written == false {
			return refused
		}
	}
	if s.keeps(name) {
		return kept
	}
	return dropped
}

func (s Shape) requires(name string) bool {
	return slices.ContainsFunc(s.certain, func(sub *subschema) bool { return slices.Contains(sub.required, name) })
}

func (s Shape) names(name string) bool { return s.requires(name) || slices.Contains(s.Fields(), name) }

// defaultOf returns a field's default as JSON, or "".
func (s Shape) defaultOf(name string) string {
	source := s.field(name).defaultSource()
	if source == nil || !slices.Contains(s.Fields(), name) {
		return ""
	}
	return string(jsonvalue.Encode(source.defaultValue))
}

func (c *comparison) fields(at place, was, now Shape) {
	var names []string
	for _, sub := range slices.Concat(was.possible, now.possible) {
		names = slices.Concat(names, sub.fields, sub.required)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, name := range names {
		if c.input {
			c.inputField(at.in(name), name, was, now)
		} else {
			c.outputField(at.in(name), name, was, now)
		}
	}
	others := at.in(OtherField)
	others.named = map[int][]string{len(at.path): names}
	maps.Copy(others.named, at.named)
	c.otherFields(others, was, now)
}

func (c *comparison) inputField(at place, name string, was, now Shape) {
	old, current := was.treatmentOf(name), now.treatmentOf(name)
	oldDefault, newDefault := was.defaultOf(name), now.defaultOf(name)
	wasNeeded, needed := was.requires(name) && oldDefault == "", now.requires(name) && newDefault == ""
	switch {
	case current != kept && (old == kept || was.takesNullAsAbsent(name) && !now.takesNullAsAbsent(name)):
		c.note(at, true, "was removed")
	case old == dropped && current == refused:
		c.note(at, true, "is now refused")
	case old != kept && current == kept && !needed:
		c.note(at, false, "was added")
	case old == kept:
		if was.names(name) != now.names(name) {
			c.note(at, false, "is %s declared", nowOrNoLonger(now.names(name)))
		}
		c.shapes(at, was.field(name), now.field(name))
	}
	switch {
	case needed && !wasNeeded:
		c.note(at, true, "is now required").WhenAbsent = true
	case current != kept && newDefault == "":
	case oldDefault != "" && newDefault == "":
		c.note(at, true, "no longer defaults to %s", oldDefault).WhenAbsent = true
	case oldDefault != "" && oldDefault != newDefault:
		c.note(at, true, "defaulted to %s, and now to %s", oldDefault, newDefault).WhenAbsent = true
	case newDefault != "" && !wasNeeded && oldDefault == "" && !c.defaultFits(name, now):
		c.note(at, true, "now defaults to %s, which cannot be proved valid", newDefault).WhenAbsent = true
	case wasNeeded && !needed:
		c.note(at, false, "is no longer required")
	case old == kept && oldDefault != newDefault:
		c.note(at, false, "now defaults to %s", newDefault)
	}
	if !needed && current == kept && was.takesNullAsAbsent(name) && !now.takesNullAsAbsent(name) {
		c.keptNull(at, now, now.field(name))
	}
}

// keptNull judges a field whose null used to be taken for absent, and now stays.
func (c *comparison) keptNull(at place, object, field Shape) {
	switch {
	case field.types()&nullType == 0:
		c.note(at, true, "no longer takes null for absent")
	case len(c.after.opaque(object))+len(c.after.opaque(field)) > 0:
		c.note(at, true, "now keeps a null, which cannot be proved valid")
	}
}

// defaultFits reports whether filling in a field's default leaves a valid object valid.
func (c *comparison) defaultFits(name string, object Shape) bool {
	if _, listed := object.listed(); listed || len(c.after.opaque(object)) > 0 || object.treatmentOf(name) == refused {
		return false
	}
	field := object.field(name)
	alone := map[string]any{}
	root, _ := c.after.root.(map[string]any)
	for _, keyword := range []string{"$schema", "$defs", "definitions"} {
		if value, ok := root[keyword]; ok {
			alone[keyword] = value
		}
	}
	var parts []any
	for _, sub := range field.certain {
		parts = append(parts, sub.written)
	}
	alone["allOf"] = parts
	compiled, err := Compile(jsonvalue.Encode(alone))
	return err == nil && compiled.Validate(field.Fill(field.defaultSource().defaultValue)) == nil
}

func (c *comparison) outputField(at place, name string, was, now Shape) {
	old, current := was.treatmentOf(name), now.treatmentOf(name)
	switch {
	case old == kept && current != kept, old == refused && current != kept && was.requires(name) && !now.requires(name):
		c.note(at, true, "was removed")
	case old == refused && current == kept:
		c.note(at, true, "was added, where the schema promised no other fields")
	case old == dropped && current == kept:
		c.note(at, false, "was added")
	case old == kept:
		c.shapes(at, was.field(name), now.field(name))
		oldDefault, newDefault := was.defaultOf(name), now.defaultOf(name)
		wasSure, sure := was.requires(name) || oldDefault != "", now.requires(name) || newDefault != ""
		switch {
		case was.names(name) && !now.names(name):
			c.note(at, true, "was removed")
		case wasSure && !sure:
			c.note(at, true, "may now be absent")
		case sure && !wasSure:
			c.note(at, false, "is now always given")
		case now.names(name) && !was.names(name):
			c.note(at, false, "was added")
		case oldDefault != newDefault:
			c.note(at, false, "has a different default")
		}
	}
}

// otherFields compares what becomes of the fields that neither schema names.
func (c *comparison) otherFields(at place, was, now Shape) {
	old, current := was.treatmentOf(unnamed), now.treatmentOf(unnamed)
	if old == kept && current == kept {
		c.shapes(at, was.field(unnamed), now.field(unnamed))
	}
	if old == current {
		return
	}
	breaking := current < old
	if !c.input {
		breaking = old == kept || old == refused && current == kept
	}
	words := []string{refused: "refused", dropped: "left out", kept: "allowed"}
	c.note(at, breaking, "was %s, and is now %s", words[old], words[current])
}

func nowOrNoLonger(now bool) string {
	if now {
		return "now"
	}
	return "no longer"
}
