package skills

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
)

// format is a way of describing skills. Of identical copies, the one in the earliest format is kept.
type format int

const (
	unknownFormat format = iota
	markdownFormat
	manifestFormat
	toolsFormat
	listFormat
	registryFormat
)

// expectedFormats ends a message about a path where no skill was found.
const expectedFormats = `a SKILL.md, a manifest, a skill list ("skills:" with name and description), OpenAI tools or an MCP tools/list reply`

// formatOf recognises a document that is beyond doubt about skills, even if it has mistakes.
func formatOf(root *document.Node) format {
	switch {
	case isOtherDocument(root):
		return unknownFormat
	case stem(root.At.Path) == "registry" && isList(root.Get("skills")),
		anyEntry(root.Get("skills"), func(entry *document.Node) bool { return hasAny(entry, "name", "description") }):
		return listFormatOf(root)
	case anyEntry(toolsOf(root), isTool):
		return toolsFormat
	case isList(root) && anyEntry(root, isBareListing):
		return listFormatOf(root)
	case hasAny(root, "name", "description") && hasManifestKeys(root), isBareListing(root):
		return manifestFormat
	default:
		return unknownFormat
	}
}

// likelyFormatOf is formatOf for a file that the user named, which earns the benefit of the doubt.
func likelyFormatOf(root *document.Node) format {
	switch certain := formatOf(root); {
	case certain != unknownFormat || isOtherDocument(root):
		return certain
	case root.Get("skills") != nil:
		return listFormatOf(root)
	case isList(root) && !anyEntry(root, isDescribed):
		return unknownFormat
	case toolsOf(root) != nil:
		return toolsFormat
	case isDescribed(root) || isManifestFile(root.At.Path) && hasAny(root, "name", "description"):
		return manifestFormat
	default:
		return unknownFormat
	}
}

func listFormatOf(root *document.Node) format {
	if stem(root.At.Path) == "registry" {
		return registryFormat
	}
	return listFormat
}

// isOtherDocument recognises what has names and descriptions but defines no skill: workflows,
// run records, case files, and the manifests of Kubernetes, browsers and CI.
func isOtherDocument(root *document.Node) bool {
	if isManifestFile(root.At.Path) && hasAny(root, "executor", "input_schema") {
		return false
	}
	return hasAny(root, "steps", "format_version", "apiVersion", "manifest_version", "start_url", "icons", "runs", "jobs") ||
		hasAny(root, "cases", "evals") && !hasAny(root, "skills", "tools") && !isManifestFile(root.At.Path) ||
		isList(root) && anyEntry(root, func(item *document.Node) bool {
			return hasAny(item, "input", "query", "question", "prompt", "expect", "expected")
		})
}

func hasManifestKeys(root *document.Node) bool {
	return hasAny(root, "input_schema", "output_schema", "executor", "execution", "validation_rules", "side_effects", "priority_level",
		"triggers", "timeout_seconds", "retryable", "max_retries", "inputs", "outputs") ||
		root.Get("auth").Get("scope") != nil || hasAny(root.Get("runtime"), "timeout_seconds", "retry_policy", "max_retries")
}

func isDescribed(node *document.Node) bool {
	return node.Get("name") != nil && node.Get("description") != nil
}

func isBareListing(node *document.Node) bool {
	return isDescribed(node) && hasOnlyListingKeys(node)
}

func hasOnlyListingKeys(node *document.Node) bool {
	return hasOnly(node, "name", "description", "version", "examples")
}

func isSkillMarkdown(path string) bool { return strings.EqualFold(filepath.Base(path), "SKILL.md") }

func isManifestFile(path string) bool {
	return isDocumentFile(path) && (stem(path) == "manifest" || stem(path) == "skill")
}

func isDocumentFile(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, extension(path))
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// stem is a file's name in lower case, without its extension.
func stem(path string) string {
	return strings.ToLower(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
}
