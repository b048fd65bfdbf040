package modelstub

import (
	"net/http"
	"strings"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// SideAnswer answers a request for a count of tokens or for the list of models, in a form that suits every API.
// For any other request it returns nil.
func SideAnswer(r *http.Request, body []byte) []byte {
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/messages/count_tokens"), strings.HasSuffix(path, "/responses/input_tokens"):
		return jsonvalue.Encode(object{"input_tokens": len(body) / 4})
	case strings.HasSuffix(path, ":countTokens"):
		return jsonvalue.Encode(object{"totalTokens": len(body) / 4})
	case r.Method == http.MethodGet && strings.HasSuffix(path, "/models"):
		return []byte(`{"object":"list","data":[],"models":[],"has_more":false}`)
	default:
		return nil
	}
}
