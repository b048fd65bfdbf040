package reports

import (
	"bytes"
	"fmt"
	"regexp"
	"unicode"
	"unicode/utf16"
)

// obeyed reports whether a terminal would act on a character, or reorder text for it.
func obeyed(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// loud matches what JSON and XML encoders let through, and a terminal or CI runner would obey.
// Runners find ##[command] and ##vso[command] anywhere in a line.
var loud = regexp.MustCompile(`[\x{7f}-\x{9f}\p{Cf}]|##(?:vso)?\[`)

// respell writes the last character of each loud match as an escape, which a parser reads as the same text.
func respell(encoded []byte, escape func(rune) string) []byte {
	return loud.ReplaceAllFunc(encoded, func(match []byte) []byte {
		runes := bytes.Runes(match)
		return []byte(string(runes[:len(runes)-1]) + escape(runes[len(runes)-1]))
	})
}

func inertXML(encoded []byte) []byte {
	return respell(encoded, func(r rune) string { return fmt.Sprintf("&#x%X;", r) })
}

func inertJSON(encoded []byte) []byte {
	// The pattern is slow on megabytes, and most reports have nothing for it to find.
	if !bytes.Contains(encoded, []byte("##")) && !bytes.ContainsFunc(encoded, func(r rune) bool { return r >= 0x7f && (obeyed(r) || unicode.Is(unicode.Cf, r)) }) {
		return encoded
	}
	return respell(encoded, func(r rune) (escaped string) {
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	})
}
