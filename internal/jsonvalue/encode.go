package jsonvalue

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Encode returns a value as compact JSON, with sorted keys and no HTML escaping.
// Other Go values are converted as by From, and what JSON cannot hold is written as null.
func Encode(value any) []byte { return appendValue(make([]byte, 0, 128), value) }

// Text returns a string as it is, and anything else as JSON.
func Text(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return string(Encode(value))
}

func appendValue(out []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return append(out, "null"...)
	case bool:
		return strconv.AppendBool(out, value)
	case string:
		return appendString(out, value)
	case float64:
		return appendNumber(out, value)
	case json.Number:
		return append(out, value...)
	case []any:
		out = append(out, '[')
		for i, item := range value {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendValue(out, item)
		}
		return append(out, ']')
	case map[string]any:
		return appendObject(out, value)
	default:
		converted, _ := From(value) // nil on an error
		return appendValue(out, converted)
	}
}

func appendObject(out []byte, object map[string]any) []byte {
	keys := make([]string, 0, 16) // stays on the stack for most objects
	for key := range object {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	out = append(out, '{')
	for i, key := range keys {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendValue(append(appendString(out, key), ':'), object[key])
	}
	return append(out, '}')
}

func appendNumber(out []byte, number float64) []byte {
	switch size := math.Abs(number); {
	case !isFinite(number):
		return append(out, "null"...)
	case size == 0: // never "-0"
		return append(out, '0')
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(out, number, 'e', -1, 64)
	default:
		return strconv.AppendFloat(out, number, 'f', -1, 64)
	}
}

// appendString writes bytes that are not UTF-8 as U+FFFD.
func appendString(out []byte, text string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r >= ' ':
			out = utf8.AppendRune(out, r)
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\r':
			out = append(out, `\r`...)
		case r == '\t':
			out = append(out, `\t`...)
		default:
			out = append(out, '\\', 'u', '0', '0', hex[r>>4], hex[r&0xf])
		}
	}
	return append(out, '"')
}

// SameText compares two JSON texts but for their spacing, which a formatter may have added to a committed file.
func SameText(a, b json.RawMessage) bool {
	a, _ = json.Marshal(a)
	b, _ = json.Marshal(b)
	return bytes.Equal(a, b)
}
