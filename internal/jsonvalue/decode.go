package jsonvalue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// maxDepth is how deep encoding/json reads. It also stops a value that contains itself.
const maxDepth = 10000

// Decode reads exactly one JSON value. A number too large for a float64 is an error.
func Decode(text []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
		return nil, errors.New("no JSON value")
	} else if err != nil {
		return nil, err
	}
	if rest := bytes.TrimLeft(text[decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return nil, errors.New("more text follows the JSON value")
	}
	return settleNumbers(value)
}

// settleNumbers converts the numbers of a freshly decoded value in place.
func settleNumbers(value any) (_ any, err error) {
	switch value := value.(type) {
	case json.Number:
		return fromNumber(value)
	case []any:
		for i, item := range value {
			if value[i], err = settleNumbers(item); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		for key, item := range value {
			if value[key], err = settleNumbers(item); err != nil {
				return nil, err
			}
		}
	}
	return value, nil
}

func fromNumber(number json.Number) (any, error) {
	approximate, err := number.Float64()
	if err != nil {
		return nil, fmt.Errorf("number %.30s is out of range", number)
	}
	if math.Abs(approximate) < MaxExact || strings.ContainsAny(number.String(), ".eE") {
		return approximate, nil
	}
	if whole, err := number.Int64(); err == nil {
		return FromInt(whole), nil
	}
	return number, nil
}

// FromInt returns an integer in this package's form.
func FromInt(whole int64) any {
	if -MaxExact <= whole && whole <= MaxExact {
		return float64(whole)
	}
	return json.Number(strconv.FormatInt(whole, 10))
}

// From returns a deep copy, in this package's form, of anything that encoding/json can marshal.
func From(value any) (any, error) { return from(value, 0) }

func from(value any, depth int) (_ any, err error) {
	if depth > maxDepth {
		return nil, errors.New("the value is nested too deeply")
	}
	switch original := value.(type) {
	case nil, bool, string:
		return value, nil
	case float64:
		if !isFinite(original) {
			return nil, fmt.Errorf("%v is not a JSON number", original)
		}
		return value, nil
	case int:
		return FromInt(int64(original)), nil
	case []any:
		list := make([]any, len(original))
		for i, item := range original {
			if list[i], err = from(item, depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	case map[string]any:
		object := make(map[string]any, len(original))
		for key, item := range original {
			if object[key], err = from(item, depth+1); err != nil {
				return nil, err
			}
		}
		return object, nil
	default:
		text, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		return Decode(text)
	}
}

func isFinite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }
