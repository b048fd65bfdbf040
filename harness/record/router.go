package record

// Router is a user's own router. Like a language model, it may answer differently each time.
type Router struct {
	Kind    RouterKind `json:"kind"`
	Command []string   `json:"command,omitempty"`
	URL     string     `json:"url,omitempty"`
	Files   string     `json:"files,omitempty"` // a hash of its code
}

// RouterKind is how a custom router is reached.
type RouterKind string

// The kinds of router.
const (
	FunctionRouter RouterKind = "function" // in the Go program that runs the cases
	CommandRouter  RouterKind = "command"
	HTTPRouter     RouterKind = "http"
)
