package schema

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// subschema is one schema object, with its references followed. They may form cycles.
type subschema struct {
	shape   Shape // itself and all that it brings in
	written any
	pointer string

	types        typeSet
	defaultValue any
	hasDefault   bool
	sensitive    bool
	holdsSecret  bool // it is sensitive, or something inside it is

	properties map[string]*subschema // nil when the schema lists none
	fields     []string
	required   []string
	patterns   []patternProperty
	additional *subschema
	allowsMore bool

	prefix []*subschema
	items  *subschema

	always    []*subschema   // $ref and allOf
	choices   [][]*subschema // anyOf and oneOf
	sometimes []*subschema   // those, then, else and dependentSchemas
	leftovers []*subschema   // may apply to any field or item: contains and unevaluated*
}

type patternProperty struct {
	pattern *regexp.Regexp
	schema  *subschema
}

func (s *subschema) field(name string) (shape Shape) {
	if declared := s.properties[name]; declared != nil {
		shape = declared.shape
	}
	for _, property := range s.patterns {
		if property.pattern.MatchString(name) {
			shape = shape.and(property.schema.shape)
		}
	}
	switch {
	case shape.possible != nil:
		return shape
	case s.additional != nil:
		return s.additional.shape
	default:
		return s.withLeftovers(shape)
	}
}

func (s *subschema) item(position int) (shape Shape) {
	if position < len(s.prefix) {
		shape = s.prefix[position].shape
	} else if s.items != nil {
		shape = s.items.shape
	}
	return s.withLeftovers(shape)
}

func (s *subschema) withLeftovers(shape Shape) Shape {
	for _, leftover := range s.leftovers {
		shape.possible = union(shape.possible, leftover.shape.possible)
	}
	return shape
}

// shapeReader reads each subschema once, so that a recursive schema ends.
type shapeReader struct {
	root      any
	byPointer map[string]*subschema
	holders   map[*subschema][]*subschema // those that contain or refer to each
}

func readSubschemas(root any) *subschema {
	r := shapeReader{root: root, byPointer: map[string]*subschema{}, holders: map[*subschema][]*subschema{}}
	top := r.read(root, "")
	all := slices.Collect(maps.Values(r.byPointer))
	for _, sub := range all {
		sub.shape = Shape{certain: sub.gather(nil, false), possible: sub.gather(nil, true)}
		if sub.sensitive {
			r.markHolders(sub)
		}
	}
	for narrowed := true; narrowed; {
		narrowed = false
		for _, sub := range all {
			narrowed = sub.narrowTypes() || narrowed
		}
	}
	return top
}

func (s *subschema) gather(found []*subschema, withBranches bool) []*subschema {
	if slices.Contains(found, s) {
		return found
	}
	found = append(found, s)
	for _, next := range s.always {
		found = next.gather(found, withBranches)
	}
	if withBranches {
		for _, next := range s.sometimes {
			found = next.gather(found, withBranches)
		}
	}
	return found
}

// narrowTypes rules out the types that no branch of a choice allows, and reports whether there were any.
func (s *subschema) narrowTypes() bool {
	before := s.types
	for _, choice := range s.choices {
		var allowed typeSet
		for _, branch := range choice {
			allowed |= branch.shape.types()
		}
		s.types &= allowed
	}
	return s.types != before
}

func (r *shapeReader) markHolders(sub *subschema) {
	if sub.holdsSecret {
		return
	}
	sub.holdsSecret = true
	for _, holder := range r.holders[sub] {
		r.markHolders(holder)
	}
}

func (r *shapeReader) read(value any, pointer string) *subschema {
	if known := r.byPointer[pointer]; known != nil {
		return known
	}
	keywords, _ := value.(map[string]any)
	sub := &subschema{written: value, pointer: pointer, types: statedTypes(keywords), sensitive: isMarkedSensitive(keywords)}
	sub.defaultValue, sub.hasDefault = keywords["default"]
	r.byPointer[pointer] = sub
	object := schemaObject{reader: r, sub: sub, keywords: keywords, pointer: pointer}
	object.readFields()
	object.readItems()
	object.readCombinations()
	return sub
}

// resolve finds what a local reference points to: "#", "#/a/pointer" or "#anchor".
func (r *shapeReader) resolve(reference string) (value any, pointer string, ok bool) {
	fragment, local := strings.CutPrefix(reference, "#")
	pointer, err := url.PathUnescape(fragment)
	if !local || err != nil {
		return nil, "", false
	}
	if pointer != "" && pointer[0] != '/' {
		return findAnchor(r.root, "", pointer)
	}
	value = r.root
	for _, step := range strings.Split(pointer, "/")[1:] {
		if value, ok = childrenOf(value)[step]; !ok {
			return nil, "", false
		}
	}
	return value, pointer, true
}

func findAnchor(value any, pointer, anchor string) (any, string, bool) {
	children := childrenOf(value)
	if children["$anchor"] == anchor || children["$dynamicAnchor"] == anchor {
		return value, pointer, true
	}
	for _, step := range slices.Sorted(maps.Keys(children)) {
		if found, at, ok := findAnchor(children[step], pointer+"/"+step, anchor); ok {
			return found, at, true
		}
	}
	return nil, "", false
}

// childrenOf returns what an object or a list holds, by the step of a JSON pointer that leads there.
func childrenOf(value any) map[string]any {
	children := map[string]any{}
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			children[escapeKey(key)] = child
		}
	case []any:
		for i, child := range value {
			children[strconv.Itoa(i)] = child
		}
	}
	return children
}
