package openai_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
)

var _ = DescribeTable("Tokens are counted", func(api model.API, usage string, want model.Usage) {
	Expect(ask(api, 200, `{"choices": [{"message": {"content": "No."}}],
		"output": [{"type": "message", "content": [{"text": "No."}]}], "usage": {`+usage+`}}`)).To(HaveField("Usage", want))
},
	Entry("with reasoning inside the output", model.Chat, `"prompt_tokens": 90, "completion_tokens": 50,
		"total_tokens": 140, "prompt_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 20},
		"completion_tokens_details": {"reasoning_tokens": 40}`,
		model.Usage{Input: 90, CacheRead: 60, CacheWrite: 20, Output: 50, Reasoning: 40}),
	Entry("with reasoning beside it, as xAI has", model.Chat, `"prompt_tokens": 90, "completion_tokens": 50,
		"total_tokens": 180, "completion_tokens_details": {"reasoning_tokens": 40}`,
		model.Usage{Input: 90, Output: 90, Reasoning: 40}),
	Entry("with reasoning only in the total, as Gemini has", model.Chat,
		`"prompt_tokens": 90, "completion_tokens": 5, "total_tokens": 135`,
		model.Usage{Input: 90, Output: 45, Reasoning: 40}),
	Entry("with DeepSeek's cache", model.Chat, `"prompt_tokens": 90, "prompt_cache_hit_tokens": 64`,
		model.Usage{Input: 90, CacheRead: 64}),
	Entry("by the Responses API", model.Responses, `"input_tokens": 90, "output_tokens": 50, "total_tokens": 140,
		"input_tokens_details": {"cached_tokens": 60}, "output_tokens_details": {"reasoning_tokens": 40}`,
		model.Usage{Input: 90, CacheRead: 60, Output: 50, Reasoning: 40}),
)

var _ = DescribeTable("A wait is read from the body", func(body string, wait time.Duration) {
	_, err := ask(model.Chat, 429, body)
	Expect(err).To(HaveField("RetryAfter", wait))
},
	Entry("of Gemini's copy of the API", `[{"error": {"details": [{"retryDelay": "20s"}]}}]`, 20*time.Second),
	Entry("that a gateway quotes", `{"error": {"message": "{\"retryDelay\": \"3s\"}"}}`, 3*time.Second),
	Entry("in words", `{"error": {"message": "Please try again in 1m2.5s."}}`, 62500*time.Millisecond),
)
