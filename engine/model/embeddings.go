package model

// Embedding is how an embeddings model is used.
type Embedding struct {
	QueryPrefix   string `json:"query_prefix,omitempty"`   // before requests and examples
	PassagePrefix string `json:"passage_prefix,omitempty"` // before descriptions
	Alone         bool   `json:"alone,omitempty"`          // not fused with builtin
}

const (
	// OpenAI takes 2,048 inputs, but some servers only 32, and 32 of the largest vectors fit in maxReplyBytes.
	batchTexts = 32
	// OpenAI takes 300,000 tokens in a request, and no token is shorter than a byte.
	batchBytes = 300_000
)

// Batches splits texts into requests that an endpoint should accept.
func Batches(texts []string) [][]string {
	var batches [][]string
	for start, end, size := 0, 0, 0; end < len(texts); {
		size += len(texts[end])
		if end++; end == len(texts) || end-start == batchTexts || size+len(texts[end]) > batchBytes {
			batches, start, size = append(batches, texts[start:end]), end, 0
		}
	}
	return batches
}
