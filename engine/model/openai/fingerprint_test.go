package openai_test

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// Recordings are filed under these values, so a change would lose every one that users have committed.
var _ = DescribeTable("A client's fingerprint stays the same", func(api model.API, tools int, fingerprint string) {
	config := model.Config{ID: "m", BaseURL: "http://127.0.0.1:1/v1", API: api, Settings: map[string]json.RawMessage{
		"temperature": json.RawMessage(`0`), "tool_choice": json.RawMessage(`"auto"`), "stop": json.RawMessage(`[ "<a>" ]`),
	}}
	client, err := providers.NewClient(config, someTools(tools), "", time.Minute)
	Expect(err).NotTo(HaveOccurred())
	Expect(client.Fingerprint()).To(Equal(fingerprint))
},
	Entry("for chat", model.Chat, 2, "cd2b3dd1caaf07a120e74309"),
	Entry("for chat without tools", model.Chat, 0, "53e122c7ffc8ae8ec8c77800"),
	Entry("for Responses", model.Responses, 2, "56ce0e59a1e3acedf7f407c5"),
	Entry("for Responses without tools", model.Responses, 0, "d9c992be442fec996a467d99"),
)

func someTools(count int) (tools []model.Tool) {
	for i := range count {
		tool := model.Tool{Name: fmt.Sprint("tool_", i), Description: "Finds an <order> & says where it is."}
		if i%2 == 1 {
			tool.Parameters, tool.Strict = json.RawMessage(`{"type": "object", "properties": {"id": {}}}`), new(true)
		}
		tools = append(tools, tool)
	}
	return tools
}

func BenchmarkAskWith50Tools(b *testing.B) {
	server := httptest.NewServer(modelstub.Raw(200, `{"choices":[{"message":{"content":"No."}}]}`))
	defer server.Close()
	config := model.Config{ID: "m", BaseURL: server.URL, API: model.Chat, SystemPrompt: "Choose a tool."}
	client, err := providers.NewClient(config, someTools(50), "", time.Minute)
	for err == nil && b.Loop() {
		_, err = client.Ask(b.Context(), model.Prompt("Where is my order?"))
	}
	if err != nil {
		b.Fatal(err)
	}
}
