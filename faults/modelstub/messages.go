package modelstub

import "encoding/json"

type message struct {
	Role    string
	Content content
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

// content is a string, or the text in a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []struct{ Text string }
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		*c += content(part.Text)
	}
	return err
}
