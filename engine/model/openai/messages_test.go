package openai_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/providers"
)

var _ = DescribeTable("A conversation with calls, results and attachments", func(ctx SpecContext, api model.API, reply, want string) {
	sent := make(chan []byte, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent <- body
		_, _ = io.WriteString(w, reply)
	}))
	defer server.Close()
	settings := map[string]json.RawMessage{"temperature": json.RawMessage("0")}
	config := model.Config{ID: "m", BaseURL: server.URL, API: api, SystemPrompt: "Be brief.", Settings: settings}
	client, err := providers.NewClient(config, nil, "", time.Minute)
	Expect(err).NotTo(HaveOccurred())

	image := model.Attachment{MediaType: "image/png", Data: []byte("png")}
	document := model.Attachment{Name: "bill.pdf", MediaType: "application/pdf", Data: []byte("pdf")}
	Expect(client.Ask(ctx, model.Question{Messages: []model.Message{
		{Role: model.User, Content: "Check these", Attachments: []model.Attachment{image, document}},
		{Role: model.Assistant, Calls: []model.Call{{ID: "a", Name: "scan", Arguments: `{"page":1}`}, {ID: "b", Name: "log"}}},
		{Role: model.ToolResult, CallID: "a", Content: "Scanned", Attachments: []model.Attachment{image}},
		{Role: model.ToolResult, CallID: "b"},
		{Role: model.Assistant, Content: "Once more", Calls: []model.Call{{ID: "c", Name: "log"}}},
		{Role: model.ToolResult, CallID: "c", Content: "Logged"},
	}})).To(HaveField("Calls", []model.Call{{ID: "d", Name: "pay", Arguments: "{}"}}))
	Expect(<-sent).To(MatchJSON(want))
},
	Entry("is sent whole by chat", model.Chat,
		`{"choices":[{"message":{"tool_calls":[{"id":"d","function":{"name":"pay","arguments":"{}"}}]}}]}`,
		`{"model": "m", "temperature": 0, "stream": false, "messages": [
			{"role": "system", "content": "Be brief."},
			{"role": "user", "content": [
				{"type": "text", "text": "Check these"},
				{"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}},
				{"type": "file", "file": {"filename": "bill.pdf", "file_data": "data:application/pdf;base64,cGRm"}}]},
			{"role": "assistant", "tool_calls": [
				{"id": "a", "type": "function", "function": {"name": "scan", "arguments": "{\"page\":1}"}},
				{"id": "b", "type": "function", "function": {"name": "log", "arguments": "{}"}}]},
			{"role": "tool", "tool_call_id": "a", "content": "Scanned"},
			{"role": "tool", "tool_call_id": "b", "content": ""},
			{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}}]},
			{"role": "assistant", "content": "Once more", "tool_calls": [
				{"id": "c", "type": "function", "function": {"name": "log", "arguments": "{}"}}]},
			{"role": "tool", "tool_call_id": "c", "content": "Logged"}]}`),
	Entry("is sent whole by Responses", model.Responses,
		`{"output":[{"type":"function_call","id":"item","call_id":"d","name":"pay","arguments":"{}"}]}`,
		`{"model": "m", "temperature": 0, "store": false, "instructions": "Be brief.", "input": [
			{"role": "user", "content": [
				{"type": "input_text", "text": "Check these"},
				{"type": "input_image", "detail": "auto", "image_url": "data:image/png;base64,cG5n"},
				{"type": "input_file", "filename": "bill.pdf", "file_data": "data:application/pdf;base64,cGRm"}]},
			{"type": "function_call", "call_id": "a", "name": "scan", "arguments": "{\"page\":1}"},
			{"type": "function_call", "call_id": "b", "name": "log", "arguments": "{}"},
			{"type": "function_call_output", "call_id": "a", "output": [
				{"type": "input_text", "text": "Scanned"},
				{"type": "input_image", "detail": "auto", "image_url": "data:image/png;base64,cG5n"}]},
			{"type": "function_call_output", "call_id": "b", "output": ""},
			{"role": "assistant", "content": "Once more"},
			{"type": "function_call", "call_id": "c", "name": "log", "arguments": "{}"},
			{"type": "function_call_output", "call_id": "c", "output": "Logged"}]}`),
)
