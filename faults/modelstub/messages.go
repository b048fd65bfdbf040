package modelstub

import (
	"encoding/json"
	"strings"
)

type message struct {
	Role, Type     string
	Content, Parts content
}

// results counts the results of tool calls in a message.
func (m message) results() int {
	if m.Role == "tool" || strings.HasSuffix(m.Type, "_call_output") {
		return 1
	}
	return m.Content.results + m.Parts.results
}

// messages may be written as one string, which is the user's.
type messages []message

func (m *messages) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]message)(m))
	}
	*m = messages{{Role: "user"}}
	return json.Unmarshal(data, &(*m)[0].Content)
}

// content is a string, or a list of parts.
type content struct {
	text    string
	results int
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct {
		Type, Text       string
		FunctionResponse json.RawMessage
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		c.text += part.Text
		if part.Type == "tool_result" || part.FunctionResponse != nil {
			c.results++
		}
	}
	return err
}
