package stub_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/internal/fuzztest"
)

func FuzzStubs(f *testing.F) {
	f.Add(`routes: [{method: POST, path: /a, effect: true, replies: [{match: {b: 1}, status: 201, headers: {C: d}, json: {e: "${body.b}"}}, {when: "query.f == 'g'"}]}]`, `{"b":1}`)
	f.Add("model: [{contains: a, call: b, arguments: {c: 1}}, {text: d}]\nfaults: [{kind: rate_limit, first: 2, retry_after: 2s}]", `{"messages":[{"role":"user","content":"a"}]}`)
	f.Add("model: [{after: error, text: a}, {call: [b, c]}]",
		`{"stream":true,"tools":[{"name":"b"}],"messages":[{"role":"user","content":[{"type":"tool_result","is_error":true}]}]}`)
	f.Add("model: [{call: b}]", `{"tools":[{"functionDeclarations":[{"name":"b"}]}],"contents":[{"parts":[{"text":"a"}]}]}`)
	paths := []string{"/a?f=g", "/v1/chat/completions", "/v1/responses", "/v1/messages", "/v1beta/models/m:streamGenerateContent"}
	f.Fuzz(func(t *testing.T, text, body string) {
		stubs, err := stub.Load(fuzztest.File(t, "stubs.yaml", text))
		if fuzztest.Located(t, err); err != nil {
			return
		}
		for _, path := range paths {
			reply := httptest.NewRecorder()
			if stubs.ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodPost, path, strings.NewReader(body))); reply.Code < 200 || reply.Code > 599 {
				t.Fatalf("%s has the status %d", path, reply.Code)
			}
		}
	})
}
