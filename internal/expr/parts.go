package expr

import "strconv"

// Parts returns what a template that is written as a map or a list holds, by key or position.
// It returns nil for any other template.
func (t *Template) Parts() map[string]*Template {
	if t == nil || t.kind != mapKind && t.kind != listKind {
		return nil
	}
	parts := make(map[string]*Template, len(t.children))
	for i, child := range t.children {
		if t.kind == mapKind {
			parts[t.keys[i]] = child
		} else {
			parts[strconv.Itoa(i)] = child
		}
	}
	return parts
}
