package gateway

import (
	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
)

// ReadLogged reads a model's reply from a log, in any format: the whole body, or one message or item of it.
// whole is false if the model was cut off.
func ReadLogged(data gjson.Result) (turn transcript.Turn, whole bool) {
	var r reply
	switch content := data.Get("content"); {
	case data.Get("choices").Exists():
		readChat(&r, data)
	case data.Get("candidates").Exists():
		readGemini(&r, data)
	case data.Get("output").IsArray():
		readResponses(&r, data)
	case content.IsArray() && !data.Get("tool_calls").IsArray():
		readMessages(&r, data)
	case data.Get("role").Exists() || content.Exists() || data.Get("tool_calls").Exists():
		readChat(&r, gjson.Parse(`{"choices":[{"message":`+data.Raw+`}]}`))
	default:
		readItem(&r, data)
	}
	r.Role = model.Assistant
	return r.Turn, r.cutOff == "" && !r.lostCall()
}
