package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The library turns every number into an exact fraction, and stalls or panics on a huge one.
const (
	maxExponent     = 400
	maxNumberLength = 1000
)

// plainValue returns a value in the only Go types that the library accepts, with numbers kept exact.
func plainValue(value any) (any, faults) {
	if isPlain(value, 0) {
		return value, nil
	}
	var plain any
	encoded, err := json.Marshal(value)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.UseNumber()
		err = decoder.Decode(&plain)
	}
	if err != nil {
		return nil, faults{{message: fmt.Sprintf("not JSON: %v", err)}}
	}
	return plain, hugeNumbers(plain, "")
}

// isPlain reports whether the library can take a value as it is, which saves the trip through JSON.
func isPlain(value any, depth int) bool {
	const deepest = 100 // encoding/json deals with a value that contains itself
	switch value := value.(type) {
	case nil, bool, string:
		return true
	case float64:
		return !math.IsNaN(value) && !math.IsInf(value, 0)
	case []any:
		for _, item := range value {
			if depth == deepest || !isPlain(item, depth+1) {
				return false
			}
		}
		return true
	case map[string]any:
		for _, item := range value {
			if depth == deepest || !isPlain(item, depth+1) {
				return false
			}
		}
		return true
	default:
		return false
	}
}

func hugeNumbers(value any, pointer string) (found faults) {
	switch value := value.(type) {
	case json.Number:
		if isHuge(value) {
			found = faults{{pointer: pointer, message: fmt.Sprintf("number %.30s is out of range", value)}}
		}
	case []any:
		for i, item := range value {
			found = append(found, hugeNumbers(item, pointer+"/"+strconv.Itoa(i))...)
		}
	case map[string]any:
		for key, item := range value {
			found = append(found, hugeNumbers(item, pointer+"/"+escapeKey(key))...)
		}
	}
	return found
}

func isHuge(number json.Number) bool {
	if len(number) > maxNumberLength {
		return true
	}
	_, written, found := strings.Cut(strings.ToLower(number.String()), "e")
	if !found {
		return false
	}
	exponent, err := strconv.Atoi(written)
	return err != nil || exponent > maxExponent || exponent < -maxExponent
}

// escapeKey spells a key as a step of a JSON pointer.
func escapeKey(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}
