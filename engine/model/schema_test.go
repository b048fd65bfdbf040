package model_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
)

var _ = Describe("A tool's schema", func() {
	DescribeTable("becomes a plain object", func(written, sent string) {
		Expect(json.Marshal(model.PlainObject([]byte(written)))).To(MatchJSON(`{"type": "object", ` + sent + `}`))
	},
		Entry("from nothing", ``, `"properties": {}`),
		Entry("from a choice", `{"oneOf": [
			{"properties": {"do": {"const": "get"}, "id": {}}, "required": ["do", "id"]},
			{"properties": {"do": {"const": "list"}}, "required": ["do"]}]}`,
			`"properties": {"do": {"anyOf": [{"const": "get"}, {"const": "list"}]}, "id": {}}, "required": ["do"]`),
		Entry("from parts that all apply",
			`{"properties": {"a": {}}, "allOf": [{"$ref": "#/$defs/b"}, {"required": ["a"]}],
			"$defs": {"b": {"properties": {"b": {}}}}}`,
			`"properties": {"a": {}, "b": {}}, "required": ["a"], "$defs": {"b": {"properties": {"b": {}}}}`),
		Entry("from a loop", `{"$ref": "#/$defs/a", "$defs": {"a": {"$ref": "#/$defs/a"}}}`,
			`"properties": {}, "$defs": {"a": {"$ref": "#/$defs/a"}}`),
	)

	It("keeps the order of its properties", func() {
		Expect(string(model.PlainObject([]byte(`{"properties":{"z":{},"a":{}}}`))["properties"])).To(Equal(`{"z":{},"a":{}}`))
	})
})
