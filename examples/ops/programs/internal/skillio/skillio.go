// Package skillio speaks the command executor's protocol: one JSON value in, one JSON value out.
package skillio

import (
	"encoding/json"
	"fmt"
	"io"
)

// Handler carries out one call. Its error means that no reply could be written.
type Handler func(stdin io.Reader, stdout io.Writer) error

// Handle makes a handler of a skill. The engine has checked the input against the manifest's schema and
// filled in its defaults, so a skill checks only what a schema cannot say.
func Handle[In, Out any](skill func(In) (Out, error)) Handler {
	return func(stdin io.Reader, stdout io.Writer) error {
		var input In
		if err := json.NewDecoder(stdin).Decode(&input); err != nil {
			return fmt.Errorf("read the input: %w", err)
		}
		output, err := skill(input)
		if err != nil {
			return json.NewEncoder(stdout).Encode(map[string]string{"status": "error", "error": err.Error()})
		}
		return json.NewEncoder(stdout).Encode(output)
	}
}
