package faults_test

import (
	"context"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/skills"
)

var _ = DescribeTableSubtree("a model behind the proxy", func(api model.API) {
	ask := func(ctx context.Context, text string, clean modelstub.Reply) (model.Reply, error) {
		s := openWith(faults.Options{
			Faults:  parsed(text),
			Backend: modelstub.Model(func(modelstub.Request) modelstub.Reply { return clean }),
			Route:   func(*http.Request, []byte) faults.Route { return faults.Route{Name: "model", Protocol: faults.Model} },
		})
		DeferCleanup(func() { Expect(s.Ledger().Fired).To(HaveLen(1)) })
		tools, _ := route.Tools([]skills.Listing{{Name: "lookup", Description: "Finds an order."}})
		client, err := providers.NewClient(model.Config{ID: "m", API: api, BaseURL: s.URL.String()}, tools, "", time.Minute)
		Expect(err).NotTo(HaveOccurred())
		return client.Ask(ctx, model.Prompt("where is my order?"))
	}
	calls := modelstub.Reply{Calls: []string{"lookup"}, Arguments: `{"id":1}`}

	It("calls a skill that is not on offer", func(ctx context.Context) {
		Expect(ask(ctx, "unknown_skill", calls)).To(HaveField("Calls", []model.Call{{ID: "call_0", Name: "no_such_skill", Arguments: `{"id":1}`}}))
	})

	It("calls a skill on offer with arguments that are not JSON, even if it had called none", func(ctx context.Context) {
		Expect(ask(ctx, "bad_arguments", modelstub.Reply{Text: "hello"})).To(HaveField("Calls", []model.Call{{ID: "call_0", Name: "lookup", Arguments: `{"query": not json`}}))
	})

	DescribeTable("gives no evidence",
		func(ctx context.Context, text, words string) {
			_, err := ask(ctx, text, calls)
			Expect(err).To(MatchError(ContainSubstring(words)))
		},
		Entry(nil, "empty_reply", "empty"),
		Entry(nil, "cut_off", "cut off"),
		Entry(nil, "hidden_error", "not carried out"),
	)
}, Entry("by chat completions", model.Chat), Entry("by the Responses API", model.Responses))
