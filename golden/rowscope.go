package golden

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/realpath"
)

// rowScope gives a mapping's expressions their values. A key that a row lacks is null, so the scope
// notes which keys it has seen: one that no row has is a mistake in the mapping.
type rowScope struct {
	mapping *Mapping
	nodes   map[string]*document.Node // row, parent and file
	values  map[string]any
	seen    map[string][]string // for each of the nodes, a sample of its keys for messages
	met     []bool              // for each of the mapping's reads
}

func newRowScope(mapping *Mapping) *rowScope {
	return &rowScope{
		mapping: mapping, nodes: map[string]*document.Node{}, values: map[string]any{},
		seen: map[string][]string{}, met: make([]bool, len(mapping.reads)),
	}
}

// enterFile takes the skill whose folder holds the file, or "".
func (s *rowScope) enterFile(root *document.Node, path, skill string) {
	var folders []any
	for _, folder := range foldersAbove(realpath.Absolute(path)) {
		folders = append(folders, folder)
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	folder := filepath.Base(filepath.Dir(realpath.Absolute(path)))
	s.values["path"] = map[string]any{"name": name, "folder": folder, "folders": folders, "skill": skill}
	s.set("file", root)
}

// foldersAbove names the folders that hold a file, the nearest first.
func foldersAbove(path string) []string {
	folders := strings.Split(filepath.ToSlash(filepath.Dir(path)), "/")
	slices.Reverse(folders)
	return folders
}

func (s *rowScope) enterRow(row dataRow) {
	s.values["key"] = row.key
	s.set("parent", row.parent)
	s.set("row", row.node)
}

func (s *rowScope) set(name string, node *document.Node) {
	if s.nodes[name] == node {
		return
	}
	s.nodes[name] = node
	delete(s.values, name)
	for i, read := range s.mapping.reads {
		if s.met[i] || read.Path[0] != name || node == nil {
			continue
		}
		s.met[i] = nodeAt(node, read.Path[1:]) != nil
		const mostSeen = 50
		for _, key := range keysIn(node) {
			if len(s.seen[name]) < mostSeen && !slices.Contains(s.seen[name], key) {
				s.seen[name] = append(s.seen[name], key)
			}
		}
	}
}

// lookUp is an expr.Scope. Keys match in any letter case, as they do in every other file.
func (s *rowScope) lookUp(name string) (any, bool) {
	value, known := s.values[name]
	if node := s.nodes[name]; !known && node != nil {
		value, _ = jsonvalue.Decode(node.JSON()) // a node always writes valid JSON
		for _, read := range s.mapping.reads {
			if read.Path[0] == name {
				respell(value, read.Path[1:])
			}
		}
		s.values[name] = value
	}
	return value, true
}

// respell adds the keys of a path to maps that have them only in another letter case.
func respell(value any, path []string) {
	for _, step := range path {
		object, _ := value.(map[string]any)
		if _, exact := object[step]; !exact {
			for key, inner := range object {
				if strings.EqualFold(key, step) {
					object[step] = inner
					break
				}
			}
		}
		value = object[step]
	}
}

// nodeAt is nil where the path leads nowhere.
func nodeAt(node *document.Node, path []string) *document.Node {
	for _, step := range path {
		if index, isIndex := jsonvalue.Index(step); isIndex && node != nil && index < len(node.Items) {
			node = node.Items[index]
		} else {
			node = node.Get(step)
		}
	}
	return node
}

// holdsNull reports whether the file spells out a null at the path, which a missing key does not.
func (s *rowScope) holdsNull(path []string) bool {
	if len(path) < 2 {
		return false
	}
	node := nodeAt(s.nodes[path[0]], path[1:])
	return node != nil && node.Kind == document.Null
}

func (s *rowScope) unknownKeys() (problems problem.List) {
	for i, read := range s.mapping.reads {
		name := read.Path[0]
		if !s.met[i] && len(read.Path) > 1 && name != "path" {
			key := strings.Join(read.Path[1:], ".")
			problems.Addf(read.At, "no %s has the key %q%s", name, key, problem.Suggest(key, s.seen[name]))
		}
	}
	return problems
}
