package stub

import (
	"fmt"
	"net/http"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// statusBrokenStub is for a declaration that does not fit the request. A 5xx would be retried,
// and could pass for an outage that a case expects.
const statusBrokenStub = http.StatusUnprocessableEntity

// answer is a reply that has been decided but not yet written.
type answer struct {
	status  int
	headers map[string]string
	body    []byte
}

func refusal(status int, format string, args ...any) answer {
	return answer{status: status, body: jsonvalue.Encode(map[string]any{"error": fmt.Sprintf(format, args...)})}
}

func (a answer) write(w http.ResponseWriter) {
	if a.body != nil {
		w.Header().Set("Content-Type", "application/json")
	}
	for name, value := range a.headers {
		w.Header().Set(name, value)
	}
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body) // the client may have gone
}
