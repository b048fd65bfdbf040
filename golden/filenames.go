package golden

import (
	"path/filepath"
	"slices"
	"strings"
)

func caseExtensions() []string {
	return []string{".yaml", ".yml", ".json", ".jsonl", ".ndjson", ".csv", ".tsv"}
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func hasCaseExtension(path string) bool { return slices.Contains(caseExtensions(), extension(path)) }

func isTable(path string) bool { return extension(path) == ".csv" || extension(path) == ".tsv" }

// isLines reports whether a file holds a JSON value a line, as some that are named .json do.
func isLines(path string, text []byte) bool {
	return extension(path) == ".jsonl" || extension(path) == ".ndjson" || extension(path) == ".json" && isJSONLines(text)
}

// isCaseFolder reports whether a skill's sub-folder of this name is searched for cases.
func isCaseFolder(name string) bool {
	return slices.Contains([]string{"evals", "eval", "tests", "test", "golden", "cases"}, strings.ToLower(name))
}

// isSampleFolder reports whether a folder holds what a skill works on, which may have any name.
func isSampleFolder(name string) bool {
	return slices.Contains([]string{"fixtures", "files"}, strings.ToLower(name))
}

// isClutter reports whether a tool put the entry there: a dot file, a spreadsheet's lock, packages.
func isClutter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "node_modules"
}

func isProse(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".md") || strings.HasPrefix(name, "LICENSE")
}

// definitionNames are the files that make a folder a skill's.
func definitionNames() []string {
	return []string{"SKILL.md", "manifest.yaml", "manifest.json", "skill.yaml"}
}

func isDefinitionName(name string) bool { return slices.Contains(definitionNames(), name) }

func isEvalsName(name string) bool { return strings.EqualFold(name, "evals.json") }

// isExecutionTests reports whether the file tests what a skill returns, not when it is chosen.
func isExecutionTests(name string) bool { return strings.EqualFold(name, "test_cases.json") }
