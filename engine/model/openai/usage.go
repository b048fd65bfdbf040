package openai

import (
	"bytes"
	"encoding/json"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/skilldrill/skilldrill/engine/model"
)

func chatUsage(counted sdk.Usage, body []byte) model.Usage {
	usage := model.Usage{Input: counted.PromptTokens, Output: counted.CompletionTokens}
	if details := counted.PromptTokensDetails; details != nil {
		usage.CacheRead = details.CachedTokens
	}
	if details := counted.CompletionTokensDetails; details != nil {
		usage.Reasoning = details.ReasoningTokens
	}
	// go-openai lacks these fields, and decoding every reply twice would take much of a run's CPU.
	if bytes.Contains(body, []byte("cache_")) {
		var more struct {
			Usage struct {
				Hits    int `json:"prompt_cache_hit_tokens"` // DeepSeek's
				Details struct {
					Written int `json:"cache_write_tokens"`
				} `json:"prompt_tokens_details"`
			}
		}
		_ = json.Unmarshal(body, &more) // a field of another type counts nothing
		usage.CacheRead, usage.CacheWrite = max(usage.CacheRead, more.Usage.Hits), more.Usage.Details.Written
	}
	return withAllReasoning(usage, counted.TotalTokens)
}

func responsesUsage(counted *sdk.ResponseUsage) model.Usage {
	usage := model.Usage{Input: counted.InputTokens, Output: counted.OutputTokens}
	if details := counted.InputTokensDetails; details != nil {
		usage.CacheRead, usage.CacheWrite = details.CachedTokens, details.CacheWriteTokens
	}
	if details := counted.OutputTokensDetails; details != nil {
		usage.Reasoning = details.ReasoningTokens
	}
	return withAllReasoning(usage, counted.TotalTokens)
}

// withAllReasoning adds the reasoning that xAI and Gemini bill as output, yet leave out of its count.
// It shows as a total above input and output together, or as more reasoning than there is output.
func withAllReasoning(usage model.Usage, total int) model.Usage {
	if left := total - usage.Input - usage.Output; left > 0 && usage.Input > 0 {
		usage.Output, usage.Reasoning = usage.Output+left, max(usage.Reasoning, left)
	}
	if usage.Reasoning > usage.Output {
		usage.Output += usage.Reasoning
	}
	return usage
}
