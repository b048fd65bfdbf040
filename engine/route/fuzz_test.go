package route_test

import (
	"testing"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/skills"
)

func FuzzModelReply(f *testing.F) {
	f.Add(`{"choices":[{"finish_reason":"tool_calls","message":{"tool_calls":[{"type":"function","function":{"name":"a","arguments":"{\"n\":1}"}}]}}],"usage":{"prompt_tokens":1}}`)
	f.Add(`{"choices":[{"finish_reason":"stop","message":{"content":"<think>b</think> {\"skill\": \"a\", \"arguments\": {}} <tool_call>"}}]}`)
	f.Add(`{"status":"completed","output":[{"type":"function_call","name":"load_skill","arguments":"{\"name\":\"a\"}"},{"type":"message","content":[{"type":"output_text","text":"b"}]}]}`)
	var routers []*route.LLM
	for _, api := range []model.API{model.Chat, model.Responses} {
		for _, offer := range []model.Offer{model.AsTools, model.AsList, model.AsJSON} {
			config := model.Config{ID: "m", BaseURL: "http://127.0.0.1:1", API: api, Offer: offer} // rereading sends nothing
			router, err := route.NewLLM(route.Endpoint{Config: config, Timeout: time.Minute, Limiter: admission.NewLimiter(admission.Limits{})},
				[]skills.Listing{{Name: "a"}, {Name: "b", Hidden: true}})
			if err != nil {
				f.Fatal(err)
			}
			routers = append(routers, router)
		}
	}
	f.Fuzz(func(t *testing.T, reply string) {
		for _, router := range routers {
			decision, err := router.Reread(t.Context(), route.Request{Input: "c"}, reply)
			if len(decision.Fired) > 1 || len(decision.Fired) == 1 && (decision.Fired[0] != "a" || err != nil) {
				t.Fatalf("fired %q, with the error %v", decision.Fired, err)
			}
		}
	})
}
