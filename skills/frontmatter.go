package skills

import (
	"bytes"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// frontMatter is a Markdown file, split at the end of its YAML.
type frontMatter struct {
	start  problem.Position // of lines[0]
	lines  []string
	fields *document.Node
	body   []byte
	// repaired is set when the lines could be read only with their prose put in quotes.
	repaired bool
}

// readFrontMatter returns the lines that it found even when they cannot be parsed.
func readFrontMatter(path string) (frontMatter, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return frontMatter{}, err
	}
	return parseFrontMatter(text, path)
}

func parseFrontMatter(text []byte, path string) (frontMatter, error) {
	front, err := splitFrontMatter(text, path)
	if err != nil {
		return front, err
	}
	front.fields, err = parseLines(front.lines, front.start)
	if err != nil || slices.ContainsFunc(front.fields.Fields, isProseReadAsMap) {
		front.repaired = true
		front.fields, err = parseLines(quoteProse(front.lines), front.start)
	}
	if err == nil && front.fields.Kind != document.Map {
		err = problem.New(front.start, `front matter must be a map with "name" and "description", not %s`, front.fields.Kind)
	}
	return front, err
}

func splitFrontMatter(text []byte, path string) (frontMatter, error) {
	rest := bytes.TrimLeft(text, " \t\n")
	opening := problem.Position{Path: path, Line: 1 + bytes.Count(text[:len(text)-len(rest)], []byte("\n"))}
	first, rest, _ := bytes.Cut(rest, []byte("\n"))
	if !isFence(first) {
		return frontMatter{}, problem.New(opening, `no front matter: a SKILL.md starts with a "---" line, then "name" and "description", then another "---" line`)
	}
	front := frontMatter{start: problem.Position{Path: path, Line: opening.Line + 1}}
	for len(rest) > 0 {
		var line []byte
		if line, rest, _ = bytes.Cut(rest, []byte("\n")); isFence(line) || string(line) == "..." {
			front.body = rest
			return front, nil
		}
		front.lines = append(front.lines, string(line))
	}
	return front, problem.New(opening, `the front matter that starts here has no closing "---" line`)
}

func isFence(line []byte) bool { return string(bytes.TrimRight(line, " \t")) == "---" }

func parseLines(lines []string, start problem.Position) (*document.Node, error) {
	return document.ParseYAML([]byte(strings.Join(lines, "\n")+"\n"), start)
}

// line returns the text at a position, or "" past the end.
func (f frontMatter) line(at problem.Position) string {
	if i := at.Line - f.start.Line; i >= 0 && i < len(f.lines) {
		return f.lines[i]
	}
	return ""
}

// guessName finds the name in YAML that cannot be parsed as a whole.
func guessName(lines []string) string {
	for _, line := range lines {
		if !strings.HasPrefix(line, "name:") {
			continue
		}
		if node, err := parseLines([]string{line}, problem.Position{}); err == nil && node.Get("name") != nil {
			return strings.TrimSpace(node.Get("name").Text)
		}
	}
	return ""
}
