package sample

import (
	"fmt"
	"regexp/syntax"
	"strconv"
	"strings"
	"time"
)

// texts proposes some in the schema's format or pattern, and then plain ones of an allowed length.
func texts(keywords object, wanted int) (proposals []any) {
	shortest, most := count(keywords, "minLength", 0), count(keywords, "maxLength", longest)
	format, _ := keywords["format"].(string)
	for i := range wanted {
		if text := formatted(format, i); text != "" {
			proposals = append(proposals, text)
		}
	}
	if pattern, ok := keywords["pattern"].(string); ok {
		proposals = append(proposals, matching(pattern, shortest, wanted)...)
	}
	for i := range wanted {
		suffix := ""
		if i > 0 {
			suffix = strconv.FormatInt(int64(i), 36)
		}
		size := min(max(len("sample")+len(suffix), shortest), most)
		proposals = append(proposals, strings.Repeat("sample", size/6+1)[:max(size-len(suffix), 0)]+suffix)
	}
	return proposals
}

// formatted uses only addresses that are reserved for documentation.
func formatted(format string, variant int) string {
	moment, n := time.Date(2025, time.January, 15+variant, 9, 30+variant, 0, 0, time.UTC), variant+1
	return map[string]string{
		"date-time": moment.Format(time.RFC3339), "date": moment.Format(time.DateOnly), "time": moment.Format("15:04:05Z"),
		"duration": fmt.Sprintf("P%dD", n), "uuid": fmt.Sprintf("00000000-0000-4000-8000-%012d", n),
		"email": fmt.Sprintf("user%d@example.com", n), "hostname": fmt.Sprintf("host%d.example.com", n),
		"ipv4": fmt.Sprintf("192.0.2.%d", n), "ipv6": fmt.Sprintf("2001:db8::%x", n),
		"uri": fmt.Sprintf("https://example.com/%d", n), "json-pointer": fmt.Sprintf("/%d", n), "relative-json-pointer": strconv.Itoa(n),
	}[strings.NewReplacer("idn-", "", "iri", "uri", "url", "uri").Replace(format)]
}

// matching proposes texts for a regular expression, with its open repeats taken ever more often.
func matching(pattern string, shortest, wanted int) (proposals []any) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	for repeats := range min(shortest, 256) + 2 {
		for variant := range wanted {
			text := spell(tree, repeats, variant)
			proposals = append(proposals, text, text+strings.Repeat("x", max(shortest-len(text), 0)))
		}
	}
	return proposals
}

func spell(tree *syntax.Regexp, repeats, variant int) string {
	repeated := func(times int) string {
		text := spell(tree.Sub[0], repeats, variant)
		return strings.Repeat(text, min(times, longest/max(len(text), 1)))
	}
	switch tree.Op {
	case syntax.OpLiteral:
		return string(tree.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return string(rune('a' + variant%26))
	case syntax.OpCharClass:
		return member(tree.Rune, variant)
	case syntax.OpCapture:
		return repeated(1)
	case syntax.OpAlternate:
		return spell(tree.Sub[variant%len(tree.Sub)], repeats, variant)
	case syntax.OpStar, syntax.OpPlus:
		return repeated(max(repeats, 1))
	case syntax.OpQuest:
		return repeated(min(repeats, 1))
	case syntax.OpRepeat:
		if tree.Max >= 0 {
			return repeated(min(max(repeats, tree.Min), tree.Max))
		}
		return repeated(max(repeats, tree.Min))
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range tree.Sub {
			text.WriteString(spell(part, repeats, variant))
		}
		return text.String()
	default:
		return ""
	}
}

// member picks from a class, which is pairs of first and last runes; a letter or digit if it can.
func member(class []rune, variant int) string {
	var members []rune
	for _, r := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890" {
		for i := 0; i < len(class); i += 2 {
			if class[i] <= r && r <= class[i+1] {
				members = append(members, r)
			}
		}
	}
	if len(members) == 0 {
		members = class
	}
	if len(members) == 0 {
		return ""
	}
	return string(members[variant%len(members)])
}
