package openai

import "encoding/json"

// conform rewrites what some servers send into the types that go-openai insists on:
// arguments as an object and numeric ids become text, and times with a fraction go.
func conform(body []byte) []byte {
	var reply map[string]any
	if json.Unmarshal(body, &reply) != nil {
		return body
	}
	delete(reply, "created")
	delete(reply, "created_at")
	delete(reply, "completed_at")
	quoteTexts(reply)
	conformed, _ := json.Marshal(reply)
	return conformed
}

func quoteTexts(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			quoteTexts(item)
		}
	case map[string]any:
		for key, field := range value {
			if _, isText := field.(string); (key == "arguments" || key == "id") && !isText {
				encoded, _ := json.Marshal(field)
				value[key] = string(encoded)
			} else {
				quoteTexts(field)
			}
		}
	}
}
