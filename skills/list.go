package skills

import (
	"slices"

	"github.com/skilldrill/skilldrill/internal/document"
)

// mostListed keeps a run on one file's skills under 2 GiB of memory.
const mostListed = 100_000

// readList reads a skill list. A registry is another tool's skill list, so it is read leniently.
func (r *reading) readList(root *document.Node, as format) {
	entries := root
	if root.Kind == document.Map {
		var written struct {
			Skills *document.Node `json:"skills"`
		}
		if as == listFormat {
			r.problems = append(r.problems, document.Decode(root, &written)...)
		}
		entries = root.Get("skills")
	}
	items := listItems(entries)
	if len(items) == 0 {
		r.problems.Addf(entries.At, `"skills" lists no skills; each needs a name and a description`)
	}
	if len(items) > mostListed {
		r.problems.Addf(entries.At, "lists more than the limit of %d skills", mostListed)
		return
	}
	for _, item := range items {
		if item.Kind == document.String && as == registryFormat {
			item = withName(&document.Node{Kind: document.Map, At: item.At}, item)
		}
		if item.Kind != document.Map {
			r.problems.Addf(item.At, "a skill must be a map with a name and a description, not %s", item.JSON())
			continue
		}
		r.readListEntry(item, as)
	}
}

func (r *reading) readListEntry(entry *document.Node, as format) {
	defined := definition{format: as}
	if as == registryFormat {
		defined.Skill = r.manifestSkill(entry, r.foreignManifest(entry))
	} else {
		defined.Skill = r.nestedManifest(entry)
	}
	saysMore := len(defined.Manifest.Patterns) > 0 || defined.Manifest.Unsupported != ""
	if saysMore || hasAny(entry, "executor", "input_schema", "output_schema", "validation_rules",
		"side_effects", "auth", "runtime", "timeout_seconds", "retryable", "max_retries") {
		defined.content = digest(entry.JSON())
	} else {
		defined.Manifest = nil
	}
	r.add(defined, entry)
}

// listItems returns the entries of a list, or of a map whose keys are the skills' names.
func listItems(entries *document.Node) []*document.Node {
	items := slices.DeleteFunc(slices.Clone(entries.Items), func(item *document.Node) bool { return given(item) == nil })
	if entries.Get("name") != nil && !isMap(entries.Get("name")) {
		return []*document.Node{entries} // one skill, without its dash
	}
	for _, field := range entries.Fields {
		item := field.Value
		if isMap(item) && item.Get("name") == nil {
			item = withName(item, document.NewText(field.Key, field.At))
		}
		items = append(items, item)
	}
	return items
}

func withName(entry, name *document.Node) *document.Node {
	named := &document.Node{Kind: document.Map, At: name.At, Fields: slices.Clone(entry.Fields)}
	named.Add("name", name)
	return named
}
