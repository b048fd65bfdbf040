package openai_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/sashabaranov/go-openai"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/providers"
)

var _ = DescribeTable("A model that names no protocol", func(id, written string, api model.API, sent string) {
	config := model.Config{ID: id}
	Expect(json.Unmarshal([]byte(written), &config.Settings)).To(Succeed())
	providers.For("", id).ChooseAPI(&config)
	Expect(config.API).To(Equal(api))
	Expect(json.Marshal(config.Settings)).To(MatchJSON(sent))
},
	Entry("gets chat, with its settings as written", "other", `{"reasoning_effort":"low"}`, model.Chat, `{"reasoning_effort":"low"}`),
	Entry("keeps chat while it does not reason", openai.GPT6Sol, `{"reasoning_effort":"none"}`, model.Chat, `{"reasoning_effort":"none"}`),
	Entry("gets Responses if it takes tools no other way", openai.GPT6Sol, `null`, model.Responses, `null`),
	Entry("then has its settings spelt for Responses", openai.GPT6Sol, `{"reasoning_effort":"low","verbosity":"low","max_completion_tokens":99,"store":false}`,
		model.Responses, `{"reasoning":{"effort":"low"},"text":{"verbosity":"low"},"max_output_tokens":99,"store":false}`),
	Entry("loses no setting that is written both ways", openai.GPT6Sol, `{"reasoning_effort":"low","reasoning":{"effort":"high"}}`,
		model.Responses, `{"reasoning_effort":"low","reasoning":{"effort":"high"}}`),
)
