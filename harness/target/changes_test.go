package target_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/harness/target"
)

var _ = It("names each change in how a model is asked", func() {
	was := model.Config{ID: "a", SystemPrompt: "Be brief.", Settings: map[string]json.RawMessage{"temperature": []byte("0")}}
	now := model.Config{ID: "b", SystemPrompt: "Be kind.", Settings: map[string]json.RawMessage{"seed": []byte("1")}}
	Expect(target.Changes(target.Definition{Endpoint: &was}, target.Definition{Endpoint: &now})).To(Equal([]string{
		"model: a -> b", "system prompt: Be [-brief.-] {+kind.+}", "setting seed: unset -> 1", "setting temperature: 0 -> unset",
	}))
})
