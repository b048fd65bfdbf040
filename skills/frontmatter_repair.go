package skills

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// quoteProse adds the quotes that an author left out, as in "description: Use when: ...".
// Entries that are valid stay as they are, and every line keeps its number.
func quoteProse(lines []string) []string {
	var repaired []string
	for len(lines) > 0 {
		length := entryLength(lines)
		repaired = append(repaired, quoteEntry(lines[:length])...)
		lines = lines[length:]
	}
	return repaired
}

// entryLength counts the first line and those that belong to it.
func entryLength(lines []string) int {
	if first := strings.TrimSpace(lines[0]); first == "" || first[0] == '#' {
		return 1
	}
	for i := 1; i < len(lines); i++ {
		text := strings.TrimSpace(lines[i])
		if text != "" && indentOf(lines[i]) <= indentOf(lines[0]) && !strings.HasPrefix(text, "- ") {
			return i
		}
	}
	return len(lines)
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func quoteEntry(entry []string) []string {
	node, err := parseLines(entry, problem.Position{})
	if err == nil && !slices.ContainsFunc(node.Fields, isProseReadAsMap) {
		return entry
	}
	head, value, found := strings.Cut(entry[0], ":")
	key := strings.TrimSpace(head)
	if !found || strings.Contains(key, " ") {
		return entry
	}
	if strings.TrimSpace(value) == "" && strings.EqualFold(key, "metadata") {
		return append(entry[:1:1], quoteProse(entry[1:])...)
	}
	value = phrase.OneLine(value + " " + strings.Join(entry[1:], " "))
	if isListingKey(key) && (!isPlainProse(value) || !isProseKey(key) && len(phrase.OneLine(strings.Join(entry[1:], ""))) > 0) {
		return entry // a guess could change the listing, so the parser's complaint stands
	}
	quoted, _ := json.Marshal(value) // a string always marshals
	repaired := make([]string, len(entry))
	repaired[0] = head + ": " + string(quoted)
	return repaired
}

// isPlainProse is false for a value that its author meant as YAML, and got wrong.
func isPlainProse(value string) bool {
	if value == "" {
		return false
	}
	switch first := value[0]; first {
	case '|', '>', '{', '&':
		return false
	case '*':
		return strings.Contains(value, " ") // emphasis, not an alias
	case '"', '\'', '[':
		closer := first
		if first == '[' {
			closer = ']'
		}
		// As in `[beta] Finds ...`: the mark closes, and the text goes on.
		return strings.IndexByte(value[1:], closer) >= 0 && value[len(value)-1] != closer
	default:
		return true
	}
}

func isProseKey(key string) bool {
	return strings.EqualFold(key, "description") || strings.EqualFold(key, "when_to_use")
}

func isListingKey(key string) bool {
	return isProseKey(key) || slices.Contains([]string{"name", "version", "metadata", "disable-model-invocation"}, strings.ToLower(key))
}

// isProseReadAsMap is true of an unquoted colon on the line below the key, which is valid YAML.
func isProseReadAsMap(field document.Field) bool { return isProseKey(field.Key) && isMap(field.Value) }
