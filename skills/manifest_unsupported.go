package skills

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
)

// insteadOf says what to use in place of another runtime's key that changes what a skill does.
// It is empty for any other key, and for one that is turned off.
func insteadOf(field document.Field) string {
	if isOff(field.Value) {
		return ""
	}
	return replacementFor(field.Key)
}

// isOff is true for null, false, "no" and the like, and for a list or map that holds nothing else.
func isOff(value *document.Node) bool {
	isOn := func(item *document.Node) bool { return !isOff(item) }
	if value.IsCollection() {
		return !slices.ContainsFunc(value.Items, isOn) &&
			!slices.ContainsFunc(value.Fields, func(field document.Field) bool { return isOn(field.Value) })
	}
	return value.Kind == document.Null || meansNone(value.Text) ||
		slices.Contains([]string{"", "no", "off"}, strings.ToLower(value.Text))
}

func replacementFor(key string) string {
	switch strings.TrimSuffix(strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(key)), "s") {
	case "errorhandler", "errorhandling", "exceptionhandler", "onerror", "onfailure", "fallback", "fallbackskill":
		return "a step's on_failure"
	case "postprocessor", "postprocessing", "postproces", "posthook", "afterexecute", "onsucces", "outputtransform",
		"preprocessor", "preprocessing", "preproces", "prehook", "beforeexecute", "inputtransform",
		"hook", "middleware":
		return "a step before or after it"
	case "requiresapproval", "requireapproval", "requiresconfirmation", "requireconfirmation", "humanapproval":
		return "auth: {scope: production}"
	case "precondition", "postcondition", "validator", "guardrail":
		return "validation_rules"
	case "rollback", "compensation":
		return "a step's undo"
	default:
		return ""
	}
}

// unsupported warns of each such key, and returns why the skill cannot be executed, or "".
// Run without its post-processor, say, a skill would give results that its author never meant.
func (r *reading) unsupported(node *document.Node) (why string) {
	for _, part := range []*document.Node{node, node.Get("execution"), node.Get("runtime")} {
		if !isMap(part) {
			continue
		}
		for _, field := range part.Fields {
			if instead := insteadOf(field); instead != "" {
				why = "skilldrill does not carry out " + field.Key + "; remove it, and use " + instead
				r.warnings.Addf(field.At, "this skill can be routed to but not executed: %s", why)
			}
		}
	}
	return why
}

// withoutUnsupported keeps those keys from a strict reader, whose error would stop routing too.
func withoutUnsupported(node *document.Node) *document.Node {
	if !isMap(node) {
		return node
	}
	rest := *node
	rest.Fields = slices.DeleteFunc(slices.Clone(node.Fields), func(field document.Field) bool {
		// The two keys that steps have are in the wrong place here, which stays an error.
		return replacementFor(field.Key) != "" && field.Key != "on_failure" && field.Key != "fallback"
	})
	for i, field := range rest.Fields {
		if strings.EqualFold(field.Key, "runtime") {
			rest.Fields[i].Value = withoutUnsupported(field.Value)
		}
	}
	return &rest
}
