package harness_test

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
)

// madeUpModel is a chat endpoint whose answers follow from the request, so an edit to a skill changes them as it
// would a real model's. Its noise is seeded, and does not depend on the order in which requests arrive.
type madeUpModel struct {
	seed  uint64
	noisy bool

	mu       sync.Mutex
	asked    map[string]uint64
	degraded bool // it got worse under the same name
}

type chatRequest struct {
	Model    string
	Messages []struct{ Content string }
	Tools    []struct {
		Function struct{ Name, Description string }
	}
}

func (m *madeUpModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request chatRequest
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	text := request.Messages[len(request.Messages)-1].Content
	message := map[string]any{"role": "assistant", "content": `{"answer": "bad"}`}
	draw, chance := m.draw(text, request.Model)
	if len(request.Tools) == 0 && draw < chance && !strings.Contains(text, "ruined") {
		message["content"] = `{"answer": "good"}`
	} else if skill := request.choose(text, draw, chance); skill != "" {
		message["tool_calls"] = []any{map[string]any{
			"id": "1", "type": "function", "function": map[string]string{"name": skill, "arguments": "{}"},
		}}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": message}}})
}

// draw returns a number from 0 to 1, and the chance that this request is answered rightly.
func (m *madeUpModel) draw(text, model string) (draw, chance float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	ofText := m.seed<<32 | uint64(crc32.ChecksumIEEE([]byte(text)))
	steady := rand.New(rand.NewPCG(ofText, 0))
	draw, chance = steady.Float64(), 1
	if m.asked[text]++; m.noisy {
		draw, chance = rand.New(rand.NewPCG(ofText, m.asked[text])).Float64(), 0.99
		if steady.Float64() < 0.15 {
			chance = 0.85
		}
	}
	if m.degraded || model == "worse" {
		chance *= 0.4
	}
	return draw, chance
}

func (m *madeUpModel) degrade() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.degraded = true
}

// choose picks the skill whose description has the request's topic. A greedy one beats the topic's own skill.
func (r chatRequest) choose(text string, draw, chance float64) (skill string) {
	var topic string
	_, _ = fmt.Sscan(text, &topic)
	for _, tool := range r.Tools {
		switch description := tool.Function.Description; {
		case strings.Contains(description, "anything") && crc32.ChecksumIEEE([]byte(text))%3 == 0:
			return tool.Function.Name
		case !strings.Contains(description, topic):
		case strings.Contains(description, "above all"):
			return tool.Function.Name
		case draw < chance && (draw < 0.3 || !strings.Contains(description, "perhaps")):
			skill = tool.Function.Name
		}
	}
	return skill
}
