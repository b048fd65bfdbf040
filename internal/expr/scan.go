package expr

import (
	"fmt"
	"strings"
)

// scan splits text around its ${...}. There is always one more literal than there are sources.
func scan(text string) (literals, sources []string, err error) {
	var literal strings.Builder
	for {
		before, after, found := strings.Cut(text, "${")
		if !found {
			return append(literals, literal.String()+text), sources, nil
		}
		if kept, isEscaped := strings.CutSuffix(before, "$"); isEscaped {
			literal.WriteString(kept + "${")
			text = after
			continue
		}
		end := closingBrace(after)
		if end < 0 {
			return nil, nil, fmt.Errorf("%.40q has no closing brace; write $${ for a literal ${", "${"+after)
		}
		literals, sources = append(literals, literal.String()+before), append(sources, after[:end])
		literal.Reset()
		text = after[end+1:]
	}
}

// closingBrace finds the brace that ends an expression, or returns -1.
func closingBrace(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth == 0 {
				return i
			}
			depth--
		case '"', '\'':
			i = closingQuote(text, i)
		}
	}
	return -1
}

// closingQuote finds the last byte of the CEL string that opens at start.
func closingQuote(text string, start int) int {
	quote := text[start : start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text[start:], triple) {
		quote = triple
	}
	isRaw := start > 0 && (text[start-1] == 'r' || text[start-1] == 'R')
	for i := start + len(quote); i < len(text); i++ {
		if strings.HasPrefix(text[i:], quote) {
			return i + len(quote) - 1
		}
		if text[i] == '\\' && !isRaw {
			i++
		}
	}
	return len(text)
}
