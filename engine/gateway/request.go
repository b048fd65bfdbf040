package gateway

import (
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/model"
)

// readBody returns a string, which gjson reads with no copy. A host's request has some hundred kilobytes.
func readBody(w http.ResponseWriter, r *http.Request) (string, error) {
	var body strings.Builder
	body.Grow(int(min(max(r.ContentLength, 0), mostBytes)))
	_, err := io.Copy(&body, http.MaxBytesReader(w, r.Body, mostBytes))
	return body.String(), err
}

// outline is what the gateway needs of every request, found in one pass.
type outline struct {
	model    gjson.Result
	streamed bool
	// offersTools tells a turn of the conversation from an aside.
	offersTools bool
}

func outlineOf(path, body string) outline {
	o := outline{streamed: strings.HasSuffix(path, ":streamGenerateContent")}
	var input gjson.Result
	gjson.Parse(body).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "model":
			o.model = value
		case "stream":
			o.streamed = value.Bool()
		case "tools", "functions", "mcp_servers":
			o.offersTools = o.offersTools || value.IsArray() && strings.Trim(value.Raw, "[] \t\r\n") != ""
		case "input":
			input = value
		}
		return true
	})
	o.offersTools = o.offersTools || input.Get("#.tools.0|0").Exists() // Codex puts its tools inside its input
	return o
}

// askFor makes the request ask for another model, and leaves every other byte as it is.
func (c *call) askFor(name string) {
	switch asked := c.outline.model; {
	case c.maker == Gemini:
		before, rest, _ := strings.Cut(c.path, "/models/")
		_, method, _ := strings.Cut(rest, ":")
		c.path = before + "/models/" + strings.TrimPrefix(name, "models/") + ":" + method
	case !asked.Exists():
		c.body = withText(c.body, "model", name)
	case asked.Str != name:
		c.body = c.body[:asked.Index] + strconv.Quote(name) + c.body[asked.Index+len(asked.Raw):]
	}
}

// eachText visits the strings of a request, each with the key that it is under.
func eachText(value gjson.Result, visit func(key, text string)) {
	value.ForEach(func(key, member gjson.Result) bool {
		if member.Type == gjson.String {
			visit(key.Str, member.Str)
		}
		if member.Type == gjson.JSON {
			eachText(member, visit)
		}
		return true
	})
}

// fewestTokens is a lower bound on the tokens of a request in any of the formats.
func fewestTokens(request gjson.Result) (tokens int) {
	shown := []string{"content", "text", "system", "instructions", "input"}
	eachText(request, func(key, text string) {
		if slices.Contains(shown, key) {
			tokens += model.FewestTokens(text)
		}
	})
	// A chat template may leave out the descriptions within a schema, and a deferred tool is not shown at first.
	for _, tool := range request.Get("tools").Array() {
		if !tool.Get("defer_loading").Bool() {
			tokens += model.FewestTokens(tool.Get("description").Str, tool.Get("function.description").Str)
		}
	}
	return tokens
}

func toolNames(request gjson.Result) (names []string) {
	const places = "[tools.#.name,tools.#.function.name,tools.#.functionDeclarations.#.name,functions.#.name]"
	for _, name := range request.Get(places + `|@flatten:{"deep":true}`).Array() {
		names = append(names, name.Str)
	}
	return names
}

// Question returns what a request tells its model, in any format. It is the same when an agent asks again, though
// the bytes are not: Codex adds the time, and Claude Code turns streaming off.
func Question(request string) string {
	return gjson.Get(request, "[system,instructions,systemInstruction,tools,messages,input,contents]").Raw
}
