package ledger

import (
	"bytes"
	"mime"
	"strings"
)

// WithoutBoundary returns a body as it is, but for a multipart one's boundary, which clients draw at random.
func WithoutBoundary(contentType string, body []byte) []byte {
	kind, settings, _ := mime.ParseMediaType(contentType)
	if !strings.HasPrefix(kind, "multipart/") || settings["boundary"] == "" {
		return body
	}
	return bytes.ReplaceAll(body, []byte("--"+settings["boundary"]), []byte("--"))
}
