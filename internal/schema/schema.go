// Package schema makes JSON Schema safe for untrusted schemas and values: formats are asserted,
// no file or URL is loaded, no number causes a panic, and messages are the same on every run.
package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// resource names the schema being compiled. It is absolute so that no working folder leaks in.
const resource = "schema:///"

// Schema is a compiled JSON Schema. It is safe for concurrent use.
type Schema struct {
	compiled *jsonschema.Schema
}

// Compile compiles a schema, as draft 2020-12 unless its $schema names another draft.
func Compile(raw json.RawMessage) (*Schema, error) {
	if _, faults := plainValue(raw); len(faults) > 0 {
		return nil, faults
	}
	compiler := jsonschema.NewCompiler()
	compiler.Draft = jsonschema.Draft2020
	compiler.AssertFormat = true
	compiler.LoadURL = func(url string) (io.ReadCloser, error) {
		return nil, fmt.Errorf("%q is outside this schema and is not loaded; copy it under $defs", url)
	}
	if err := compiler.AddResource(resource, bytes.NewReader(raw)); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(resource)
	if err != nil {
		return nil, compileFaults(err)
	}
	return &Schema{compiled: compiled}, nil
}

func compileFaults(err error) faults {
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return flatten(invalid)
	}
	if wrapped, ok := errors.AsType[*jsonschema.SchemaError](err); ok && wrapped.Err != nil {
		err = wrapped.Err
	}
	return faults{{message: strings.NewReplacer("jsonschema: ", "", resource, "").Replace(err.Error())}}
}

// Validate returns what is wrong with a value, sorted, or nil. Each message starts with the JSON
// pointer of its subject, unless that is the whole value. The value is anything that encoding/json
// can marshal, json.RawMessage included.
func (s *Schema) Validate(value any) []string { return s.ValidateDiscreetly(value, nil) }

// ValidateDiscreetly is Validate with messages that quote nothing that the shape marks as sensitive.
func (s *Schema) ValidateDiscreetly(value any, shape *Shape) []string {
	found := s.faults(value)
	if len(found) == 0 {
		return nil
	}
	for i, one := range found {
		if shape.hides(one.pointer) {
			found[i].message = "this sensitive value is not valid"
		}
	}
	return found.lines()
}

func (s *Schema) faults(value any) faults {
	plain, found := plainValue(value)
	if len(found) > 0 {
		return found
	}
	err := s.compiled.Validate(plain)
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return flatten(invalid)
	}
	if err != nil {
		return faults{{message: err.Error()}}
	}
	return nil
}
