package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
)

// ReadError reads OpenAI's {"error": {"message"}}, and the forms in which other servers differ from it.
// go-openai reads only the first, and drops the fields that gateways add.
func (*provider) ReadError(body []byte) *model.ReportedError {
	var whole any
	if json.Unmarshal(body, &whole) != nil {
		return nil
	}
	if list, _ := whole.([]any); len(list) > 0 { // Gemini
		whole = list[0]
	}
	fields, _ := whole.(map[string]any)
	switch inner := fields["error"].(type) {
	case map[string]any:
		fields = inner
	case string: // xAI, Ollama
		fields["message"] = inner
	default:
		if fields["object"] != "error" { // older vLLM has no envelope
			return nil
		}
	}
	reported := &model.ReportedError{
		Message: textOf(fields["message"]), Code: cmp.Or(textOf(fields["code"]), textOf(fields["type"])),
		Output:     textOf(fields["failed_generation"]), // Groq
		QuotaSpent: fields["code"] == "insufficient_quota" || fields["type"] == "insufficient_quota",
	}
	reported.Status, _ = strconv.Atoi(reported.Code)
	if reported.Status < 400 || reported.Status > 599 {
		reported.Status = 0
	}
	// OpenRouter says only "Provider returned error", and puts that error here.
	if metadata, _ := fields["metadata"].(map[string]any); metadata["raw"] != nil {
		reported.Message += ": " + strings.Join(strings.Fields(textOf(metadata["raw"])), " ")
	}
	return reported
}

func textOf(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}
