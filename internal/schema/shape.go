package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Shape is what a schema says about the structure of a value. When in doubt it says "unknown", and
// drops and refuses nothing. A nil Shape knows nothing. Values are in the form of package jsonvalue.
// It is safe for concurrent use.
type Shape struct {
	certain  []*subschema // those that always apply: the schema itself, its $ref and its allOf
	possible []*subschema // those, and every branch of anyOf, oneOf, then and else
}

// ShapeOf reads the shape of a schema. It returns nil when there is no schema.
func ShapeOf(raw json.RawMessage) *Shape {
	root, err := jsonvalue.Decode(raw)
	if err != nil || root == nil {
		return nil
	}
	return &readSubschemas(root).shape
}

// Types returns the types that a value may have, sorted, or nil when they are unknown.
func (s *Shape) Types() []string { return s.orUnknown().types().names() }

// Accepts is false only when no value of any of the types could be valid. A number may turn out to
// be an integer, and null is ignored.
func (s *Shape) Accepts(types []string) bool {
	var offered typeSet
	for _, name := range types {
		offered |= typeNamed(name)
	}
	offered &^= nullType
	return offered == 0 || offered&s.orUnknown().types() != 0
}

// Fields returns the declared properties, sorted.
func (s *Shape) Fields() []string {
	var fields []string
	for _, sub := range s.orUnknown().certain {
		fields = append(fields, sub.fields...)
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// Required returns the fields that must be given, sorted: those that are required and have no default.
func (s *Shape) Required() []string {
	var required []string
	for _, sub := range s.orUnknown().certain {
		for _, name := range sub.required {
			if s.field(name).defaultSource() == nil {
				required = append(required, name)
			}
		}
	}
	slices.Sort(required)
	return slices.Compact(required)
}

// At returns the shape at the end of a path, in which digits index lists, or nil when it is unknown.
// The error is for a field that cannot exist after Prune, or a step into a scalar.
func (s *Shape) At(path []string) (*Shape, error) {
	shape := s.orUnknown()
	for i, step := range path {
		position, isIndex := jsonvalue.Index(step)
		types := shape.types()
		mayBeItem := isIndex && types&arrayType != 0
		mayBeField := types&objectType != 0 && shape.keeps(step)
		switch {
		case mayBeItem && mayBeField:
			return nil, nil
		case mayBeItem:
			shape = shape.item(position)
		case mayBeField:
			shape = shape.field(step)
		case types&objectType != 0:
			return nil, noField(path[:i], step, problem.Suggest(step, shape.Fields()))
		default:
			return nil, noField(path[:i], step, " in a value of type "+strings.Join(types.names(), " or "))
		}
	}
	if len(shape.certain) == 0 {
		return nil, nil
	}
	return &shape, nil
}

func noField(parent []string, name, advice string) error {
	if len(parent) == 0 {
		return fmt.Errorf("no field %q%s", name, advice)
	}
	return fmt.Errorf("%s has no field %q%s", jsonvalue.PathText(parent), name, advice)
}

func (s *Shape) orUnknown() Shape {
	if s == nil {
		return Shape{}
	}
	return *s
}

func (s Shape) types() typeSet {
	types := anyType
	for _, sub := range s.certain {
		types &= sub.types
	}
	return types
}

// keeps reports whether Prune leaves a field in an object of this shape.
func (s Shape) keeps(name string) bool {
	for _, sub := range s.possible {
		if sub.allowsMore || sub.properties[name] != nil || slices.Contains(sub.required, name) {
			return true
		}
	}
	return !slices.ContainsFunc(s.certain, func(sub *subschema) bool { return sub.properties != nil })
}

func (s Shape) field(name string) Shape {
	return s.descend(func(sub *subschema) Shape { return sub.field(name) })
}

func (s Shape) item(position int) Shape {
	return s.descend(func(sub *subschema) Shape { return sub.item(position) })
}

func (s Shape) descend(child func(*subschema) Shape) Shape {
	var inner Shape
	for _, sub := range s.possible {
		found := child(sub)
		if !slices.Contains(s.certain, sub) {
			found.certain = nil
		}
		inner = inner.and(found)
	}
	return inner
}

func (s Shape) and(other Shape) Shape {
	return Shape{certain: union(s.certain, other.certain), possible: union(s.possible, other.possible)}
}

// union allocates nothing in the usual case, where one side is empty.
func union(a, b []*subschema) []*subschema {
	if len(a) == 0 {
		return b
	}
	a = slices.Clip(a)
	for _, sub := range b {
		if !slices.Contains(a, sub) {
			a = append(a, sub)
		}
	}
	return a
}
