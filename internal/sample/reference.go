package sample

import (
	"net/url"
	"strings"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// resolve returns the schema that a JSON pointer into the root names, or nil.
func (s *sampler) resolve(ref string) any {
	pointer, err := url.PathUnescape(ref)
	if err != nil || pointer != "#" && !strings.HasPrefix(pointer, "#/") {
		return nil
	}
	at := s.root
	for _, step := range strings.Split(pointer, "/")[1:] {
		step = strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
		if fields, ok := at.(object); ok {
			at = fields[step]
		} else if i, ok := jsonvalue.Index(step); ok && i < len(list(at)) {
			at = list(at)[i]
		} else {
			return nil
		}
	}
	return at
}

// standalone returns a part of the root as a schema of its own, which holds the root for its references.
func (s *sampler) standalone(part any) any {
	whole := object{"allOf": []any{redirected(part)}, "definitions": object{"root": redirected(s.root)}}
	if root, _ := s.root.(object); root["$schema"] != nil {
		whole["$schema"] = root["$schema"]
	}
	return whole
}

func redirected(schema any) any {
	switch schema := schema.(type) {
	case []any:
		items := make([]any, len(schema))
		for i, item := range schema {
			items[i] = redirected(item)
		}
		return items
	case object:
		fields := object{}
		for key, value := range schema {
			text, isText := value.(string)
			switch {
			case key == "$ref" && strings.HasPrefix(text, "#"):
				fields[key] = "#/definitions/root" + text[1:]
			case key != "$id" || !isText:
				fields[key] = redirected(value)
			}
		}
		return fields
	default:
		return schema
	}
}
