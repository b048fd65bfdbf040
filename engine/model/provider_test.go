package model_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
)

// madeUp is the provider of an API that looks nothing like OpenAI's.
type madeUp struct{ url string }

func (madeUp) Fields(tools []model.Tool) map[string]any { return map[string]any{"can": tools[0].Name} }

func (madeUp) ReadError([]byte) *model.ReportedError { return nil }

func (p madeUp) Send(ctx context.Context, question model.Question, exchange *model.Exchange) (reply model.Reply, err error) {
	exchange.Request = map[string]any{"rules": question.System, "turns": len(question.Messages)}
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, p.url, nil)
	response, err := exchange.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	reply.Raw = exchange.Reply
	err = json.Unmarshal(exchange.Reply, &reply.Text)
	return reply, err
}

var _ = It("A new provider has its fields joined, its key masked and its replies replayed", func(ctx SpecContext) {
	sent := make(chan []byte, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent <- body
		_, _ = io.WriteString(w, `"You sent made-up-key"`)
	}))
	defer server.Close()
	config, tools := model.Config{SystemPrompt: "Be brief."}, []model.Tool{{Name: "pay"}}
	client, err := model.NewClient(madeUp{server.URL}, config, tools, "made-up-key", time.Minute)
	Expect(err).NotTo(HaveOccurred())

	reply, err := client.Ask(ctx, model.Prompt("Hello"))
	Expect(err).NotTo(HaveOccurred())
	Expect(<-sent).To(MatchJSON(`{"rules": "Be brief.", "turns": 1, "can": "pay"}`))
	Expect(reply.Text).To(Equal("You sent [key]"))
	server.Close()
	Expect(client.Replay(ctx, reply.Raw)).To(Equal(reply))
})
