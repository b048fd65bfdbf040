package stub

import (
	"encoding/json"

	"github.com/skilldrill/skilldrill/faults/internal/sample"
)

// Sample returns a jsonvalue that is valid under a JSON Schema, the same on every call. It prefers
// the schema's own examples and defaults, and fills optional fields too. With no schema it is {}.
// For a schema that it cannot satisfy it returns its best try, so validate the value if that matters.
func Sample(schema json.RawMessage) any { return sample.Of(schema) }
