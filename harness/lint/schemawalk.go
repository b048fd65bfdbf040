package lint

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// part is a schema within a schema.
type part struct {
	*document.Node
	name     string           // such as rows[].date; empty for the whole
	at       problem.Position // of its key
	level    int              // the objects around it
	required bool
	within   *part // what it is an alternative of, or referred to by, which may describe it
}

// partsOf lists a schema and all below it. It follows references, but to each place only once a level.
func partsOf(root *document.Node) []part {
	if root == nil {
		return nil
	}
	type visit struct {
		node  *document.Node
		level int
	}
	parts, seen := []part{{Node: root, at: root.At, required: true}}, map[visit]bool{}
	for i := 0; i < len(parts); i++ {
		for _, below := range parts[i].below(root) {
			if v := (visit{below.Node, min(below.level, deepNesting)}); below.Kind == document.Map && !seen[v] {
				seen[v], parts = true, append(parts, below)
			}
		}
	}
	return parts
}

func (p part) below(root *document.Node) (parts []part) {
	required := map[string]bool{}
	for _, name := range texts(p.Get("required")) {
		required[name] = true
	}
	for _, property := range fields(p.Get("properties")) {
		name := strings.TrimPrefix(p.name+"."+property.Key, ".")
		parts = append(parts, part{Node: property.Value, name: name, at: property.At, level: p.level + 1, required: required[property.Key]})
	}
	if values := p.Get("additionalProperties"); values != nil {
		parts = append(parts, part{Node: values, name: strings.TrimPrefix(p.name+".*", "."), at: values.At, level: p.level + 1, required: true})
	}
	for _, item := range slices.Concat(p.Get("items").Entries(), p.Get("prefixItems").Entries()) {
		parts = append(parts, part{Node: item, name: p.name + "[]", at: item.At, level: p.level, required: true, within: &p})
	}
	for _, same := range slices.Concat(p.alternatives(), p.Get("allOf").Entries(), resolve(root, p.Get("$ref")).Entries()) {
		parts = append(parts, part{Node: same, name: p.name, at: p.at, level: p.level, required: p.required, within: &p})
	}
	return parts
}

func (p part) alternatives() []*document.Node {
	return slices.Concat(p.Get("anyOf").Entries(), p.Get("oneOf").Entries())
}

func (p part) is(kind string) bool { return slices.Contains(texts(p.Get("type")), kind) }

// said returns a keyword of the part, or of what stands for it.
func (p part) said(keyword string) *document.Node {
	if node := p.Get(keyword); node != nil || p.within == nil {
		return node
	}
	return p.within.said(keyword)
}

func resolve(root, reference *document.Node) *document.Node {
	if reference == nil || !strings.HasPrefix(reference.Text, "#") {
		return nil
	}
	for _, step := range strings.Split(reference.Text, "/")[1:] {
		root = root.Get(strings.NewReplacer("~1", "/", "~0", "~").Replace(step))
	}
	return root
}

func texts(node *document.Node) (all []string) {
	for _, entry := range node.Entries() {
		if entry.Kind == document.String || entry.Kind == document.Number {
			all = append(all, entry.Text)
		}
	}
	return all
}

func fields(node *document.Node) []document.Field {
	if node == nil {
		return nil
	}
	return node.Fields
}

// keyAt is the line of a key, which a list or a map below it does not share.
func keyAt(node *document.Node, key string) problem.Position {
	if i := slices.IndexFunc(node.Fields, func(field document.Field) bool { return field.Key == key }); i >= 0 {
		return node.Fields[i].At
	}
	return node.At
}
