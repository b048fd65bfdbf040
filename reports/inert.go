package reports

import (
	"bytes"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// obeyed reports whether a terminal would act on a character, or reorder text for it.
func obeyed(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// loud reports whether JSON and XML encoders let the character after before through, though a terminal
// or CI runner would obey it. Runners find ##[command] and ##vso[command] anywhere in a line.
func loud(before []byte, r rune) bool {
	if r == '[' {
		return bytes.HasSuffix(before, []byte("##")) || bytes.HasSuffix(before, []byte("##vso"))
	}
	return r >= 0x7f && (r <= 0x9f || unicode.Is(unicode.Cf, r))
}

// respell writes each loud character as an escape, which a parser reads as the same text.
func respell(encoded []byte, escape func(rune) string) []byte {
	var respelled []byte
	copied := 0
	for at := 0; at < len(encoded); {
		r, size := utf8.DecodeRune(encoded[at:])
		if loud(encoded[:at], r) {
			respelled, copied = append(append(respelled, encoded[copied:at]...), escape(r)...), at+size
		}
		at += size
	}
	if copied == 0 {
		return encoded
	}
	return append(respelled, encoded[copied:]...)
}

func inertXML(encoded []byte) []byte {
	return respell(encoded, func(r rune) string { return fmt.Sprintf("&#x%X;", r) })
}

// inertXMLLines passes on whole lines only, as a write may end inside something loud.
type inertXMLLines struct {
	to   io.Writer
	held []byte
}

func (w *inertXMLLines) Write(text []byte) (int, error) {
	end := bytes.LastIndexByte(text, '\n') + 1
	if end > 0 {
		if _, err := w.to.Write(inertXML(append(w.held, text[:end]...))); err != nil {
			return 0, err
		}
		w.held = w.held[:0]
	}
	w.held = append(w.held, text[end:]...)
	return len(text), nil
}

func inertJSON(encoded []byte) []byte {
	return respell(encoded, func(r rune) (escaped string) {
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	})
}
