package gateway

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Maker says whose API a request is in, and so where it goes.
type Maker string

// The makers. Each is also the prefix of its provider.
const (
	OpenAI    Maker = "openai"
	Anthropic Maker = "anthropic"
	Gemini    Maker = "gemini"
)

// format is one wire protocol for asking a model.
type format struct {
	maker Maker
	// asks reports whether a path is this protocol's.
	asks func(path string) bool
	// read takes in a whole reply, or one event of a stream.
	read func(r *reply, data gjson.Result)
	// results reports each tool result that a request holds. A protocol whose calls have no ids gives the tool's name.
	results func(request gjson.Result, found func(idOrName, text string))
	// plain returns a finished reply with this text: its events, or else one body.
	plain func(text string, streamed bool) []string
}

func formatOf(path string) *format {
	all := []format{chatFormat(), responsesFormat(), messagesFormat(), geminiFormat()}
	if i := slices.IndexFunc(all, func(f format) bool { return f.asks(path) }); i >= 0 {
		return &all[i]
	}
	return nil
}

// AsksModel reports whether a request asks a model for a reply, in any format.
func AsksModel(r *http.Request) bool {
	return r.Method == http.MethodPost && formatOf(r.URL.Path) != nil
}

// makerOfOther places a request that asks no model to reply, but that an agent may need. The rest of a
// maker's API, such as files and batches, is closed: the real key would go with it.
func makerOfOther(r *http.Request, path string) Maker {
	listsModels := r.Method == http.MethodGet && strings.Contains(path, "/models")
	switch {
	case strings.HasSuffix(path, "/messages/count_tokens"), listsModels && r.Header.Get("Anthropic-Version") != "":
		return Anthropic
	case strings.HasSuffix(path, ":countTokens"), embeds(path) && strings.Contains(path, ":"),
		listsModels && strings.HasPrefix(path, "/v1beta"):
		return Gemini
	case embeds(path), listsModels:
		return OpenAI
	default:
		return ""
	}
}

// textOf joins the text of a content field, which may be a string or a list of parts.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	var parts []string
	for _, part := range content.Get("#.text").Array() {
		parts = append(parts, part.Str)
	}
	return strings.Join(parts, "\n")
}

// withText puts a text into a JSON template.
func withText(template, path, text string) string {
	filled, _ := sjson.Set(template, path, text)
	return filled
}

func count(usage gjson.Result, path string) int { return int(usage.Get(path).Int()) }

func embeds(path string) bool {
	return strings.HasSuffix(path, "/embeddings") || strings.HasSuffix(path, ":embedContent") ||
		strings.HasSuffix(path, ":batchEmbedContents")
}
