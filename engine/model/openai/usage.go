package openai

import (
	sdk "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/model"
)

// chatUsage counts nothing for a field of another type.
func chatUsage(counted gjson.Result) model.Usage {
	var usage model.Usage
	var total int
	for key, value := range counted.ForEach {
		switch key.Str {
		case "prompt_tokens":
			usage.Input = int(value.Num)
		case "completion_tokens":
			usage.Output = int(value.Num)
		case "total_tokens":
			total = int(value.Num)
		case "prompt_cache_hit_tokens": // DeepSeek's
			usage.CacheRead = max(usage.CacheRead, int(value.Num))
		case "prompt_tokens_details":
			usage.CacheRead = max(usage.CacheRead, int(value.Get("cached_tokens").Num))
			usage.CacheWrite = int(value.Get("cache_write_tokens").Num)
		case "completion_tokens_details":
			usage.Reasoning = int(value.Get("reasoning_tokens").Num)
		}
	}
	return withAllReasoning(usage, total)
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
