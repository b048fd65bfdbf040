package gemini

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/skilldrill/skilldrill/engine/model"
)

// noSignature is what Google says to send with a call that its model did not sign. Gemini 3 refuses one with nothing.
const noSignature = "skip_thought_signature_validator"

type request struct {
	System   content   `json:"systemInstruction,omitzero"`
	Contents []content `json:"contents"`
}

type content struct {
	Role  string `json:"role,omitempty"`
	Parts []part `json:"parts"`
}

type part struct {
	Text      string    `json:"text,omitempty"`
	Thought   bool      `json:"thought,omitempty"`
	Signature string    `json:"thoughtSignature,omitempty"`
	Inline    *blob     `json:"inlineData,omitempty"`
	Call      *function `json:"functionCall,omitempty"`
	Result    *function `json:"functionResponse,omitempty"`
}

type blob struct {
	MediaType string `json:"mimeType"`
	Data      []byte `json:"data"`
}

// function is a call, or its result.
type function struct {
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"args,omitempty"`
	Response  map[string]any  `json:"response,omitempty"`
}

func newRequest(question model.Question) (r request) {
	r.System.Parts = textParts(question.System)
	called := map[string]string{} // the name by a call's id, since a result must repeat it
	for _, message := range question.Messages {
		switch message.Role {
		case model.System:
			r.System.Parts = append(r.System.Parts, textParts(message.Content)...)
		case model.Assistant:
			r.add("model", textParts(message.Content), callParts(message.Calls, called))
		case model.ToolResult:
			result := &function{ID: message.CallID, Name: called[message.CallID]}
			result.Response = map[string]any{"output": message.Content}
			r.add(model.User, []part{{Result: result}}, inlineParts(message.Attachments))
		default:
			r.add(model.User, textParts(message.Content), inlineParts(message.Attachments))
		}
	}
	return r
}

// add joins the messages of one side, since the results of one turn's calls must come together.
func (r *request) add(role string, first, second []part) {
	parts := slices.Concat(first, second)
	if last := len(r.Contents) - 1; last >= 0 && r.Contents[last].Role == role {
		r.Contents[last].Parts = append(r.Contents[last].Parts, parts...)
	} else if len(parts) > 0 {
		r.Contents = append(r.Contents, content{Role: role, Parts: parts})
	}
}

func textParts(text string) []part {
	if text == "" {
		return nil
	}
	return []part{{Text: text}}
}

func callParts(calls []model.Call, called map[string]string) (parts []part) {
	for _, call := range calls {
		called[call.ID] = call.Name
		written := &function{ID: call.ID, Name: call.Name, Arguments: call.ArgumentsObject()}
		parts = append(parts, part{Call: written, Signature: call.Thoughts})
	}
	if len(parts) > 0 { // only the first call of a turn is signed
		parts[0].Signature = cmp.Or(parts[0].Signature, noSignature)
	}
	return parts
}

func inlineParts(attachments []model.Attachment) (parts []part) {
	for _, attachment := range attachments {
		inline := &blob{MediaType: attachment.MediaType, Data: attachment.Data}
		if attachment.IsText() { // Gemini refuses many types of text, such as application/yaml
			inline.MediaType = "text/plain"
		}
		parts = append(parts, part{Inline: inline})
	}
	return parts
}
