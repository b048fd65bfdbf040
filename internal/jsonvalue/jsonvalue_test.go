package jsonvalue_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

func decode(text string) any {
	GinkgoHelper()
	value, err := jsonvalue.Decode([]byte(text))
	Expect(err).NotTo(HaveOccurred())
	return value
}

func values(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{
		rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.String().AsAny(),
		rapid.Map(rapid.Int64(), jsonvalue.FromInt), rapid.Float64Range(-1e30, 1e30).AsAny(),
	}
	if depth > 0 {
		inner := values(depth - 1)
		kinds = append(kinds, rapid.SliceOfN(inner, 0, 4).AsAny(), rapid.MapOfN(rapid.String(), inner, 0, 4).AsAny())
	}
	return rapid.OneOf(kinds...)
}

var _ = Describe("a JSON value", func() {
	DescribeTable("is read into one form", func(text string, want any, typeName string) {
		Expect(decode(text)).To(Equal(want))
		Expect(jsonvalue.TypeOf(want)).To(Equal(typeName))
	},
		Entry(nil, " 3.0\n", 3.0, "integer"),
		Entry(nil, "1.5", 1.5, "number"),
		Entry(nil, "9007199254740992", float64(1<<53), "integer"),
		Entry(nil, "9007199254740993", json.Number("9007199254740993"), "integer"),
		Entry(nil, "-123456789012345678901234", json.Number("-123456789012345678901234"), "integer"),
		Entry(nil, `"3"`, "3", "string"),
		Entry(nil, "true", true, "boolean"),
		Entry(nil, "[1]", []any{1.0}, "array"),
		Entry(nil, `{"a":null}`, map[string]any{"a": nil}, "object"),
	)

	DescribeTable("is refused", func(text, message string) {
		Expect(jsonvalue.Decode([]byte(text))).Error().To(MatchError(ContainSubstring(message)))
	},
		Entry("when empty", " ", "no JSON value"),
		Entry("when another follows", "{} {}", "more text"),
		Entry("when a stray bracket follows", "{}]", "more text"),
		Entry("when out of range", `{"a":[1e9999999]}`, "1e9999999 is out of range"),
		Entry("when not a number", "NaN", "invalid character"),
	)

	DescribeTable("is shown as text", func(value any, want string) {
		Expect(jsonvalue.Text(value)).To(Equal(want))
	},
		Entry("a string as it is", `a "b"`, `a "b"`),
		Entry("with sorted keys and no HTML escapes", map[string]any{"b": "<&>", "a": nil}, `{"a":null,"b":"<&>"}`),
		Entry("with no needless exponent", 12345678.0, "12345678"),
		Entry("with no negative zero", math.Copysign(0, -1), "0"),
		Entry("with broken UTF-8 replaced", []any{"\xff\x01"}, `["�\u0001"]`),
		Entry("from other Go types", []any{[]string{"a"}, 2}, `[["a"],2]`),
	)

	It("is made from any Go value", func() {
		type order struct {
			ID uint64 `json:"id"`
		}
		Expect(jsonvalue.From(map[string]any{"order": order{1 << 60}, "count": 2, "raw": json.RawMessage("[1]")})).
			To(Equal(decode(`{"order": {"id": 1152921504606846976}, "count": 2, "raw": [1]}`)))
	})

	It("is not made from what JSON cannot hold", func() {
		loop := map[string]any{}
		loop["self"] = loop
		Expect(jsonvalue.From(loop)).Error().To(MatchError(ContainSubstring("too deeply")))
		Expect(jsonvalue.From([]any{math.NaN()})).Error().To(MatchError("NaN is not a JSON number"))
		Expect(jsonvalue.From(make(chan int))).Error().To(HaveOccurred())
	})

	It("shares nothing with its copies", func() {
		inner := map[string]any{"a": 1.0}
		copied := jsonvalue.Copy([]any{inner})
		converted, err := jsonvalue.From([]any{inner})
		Expect(err).NotTo(HaveOccurred())
		inner["a"] = 2.0
		Expect([]any{copied, converted}).To(HaveEach(decode(`[{"a": 1}]`)))
	})

	It("comes back unchanged from its encoding", func() {
		for i := range 500 {
			value := values(3).Example(int(GinkgoRandomSeed()) + i)
			text := jsonvalue.Encode(value)
			Expect(jsonvalue.Diff(value, decode(string(text)), false, 0)).To(BeEmpty())
			Expect(jsonvalue.Encode(decode(string(text)))).To(Equal(text))
		}
	})
})

var _ = Describe("Diff", func() {
	DescribeTable("names each difference", func(want, got string, subset bool, tolerance float64, lines ...string) {
		Expect(jsonvalue.Diff(decode(want), decode(got), subset, tolerance)).To(HaveExactElements(lines))
	},
		Entry("by path, sorted", `{"order_count":3,"a":[{"b-c":"1"}]}`, `{"order_count":4,"a":[{"b-c":1}]}`, false, 0.0,
			`a[0]["b-c"]: want "1", got 1`, "order_count: want 3, got 4"),
		Entry("in the whole value", `null`, `{}`, true, 0.0, "want null, got {}"),
		Entry("in which fields there are", `{"a":null}`, `{"b":2}`, false, 0.0,
			"a: want null, got no such field", "b: want no such field, got 2"),
		Entry("but not extra fields of a subset", `[{"a":{}}]`, `[{"a":{"b":1},"c":2}]`, true, 0.0),
		Entry("in length, even of a subset", `[1]`, `[1,2]`, true, 0.0, "want length 1, got 2"),
		Entry("past the tolerance only", `[1,1]`, `[1.01,1.011]`, false, 0.01, "[1]: want 1, got 1.011"),
		Entry("in the last digit of an id", `9007199254740992`, `9007199254740993`, false, 0.0,
			"want 9007199254740992, got 9007199254740993"),
	)

	It("shows long texts where they differ", func() {
		same := strings.Repeat("字", 1000)
		Expect(jsonvalue.Diff(same+"a"+same, same+"b"+same, false, 0)).
			To(ConsistOf(MatchRegexp(`^want …字{50}a字{149}…, got …字{50}b字{149}…$`)))
	})
})

func BenchmarkValue(b *testing.B) {
	text := []byte(`{"order_count":12,"total":340.5,"channel":"app","days":[{"date":"2026-01-02","count":7}]}`)
	value, err := jsonvalue.Decode(text)
	if err != nil {
		b.Fatal(err)
	}
	for name, work := range map[string]func(){
		"Decode": func() { _, _ = jsonvalue.Decode(text) },
		"Encode": func() { jsonvalue.Encode(value) },
		"Copy":   func() { jsonvalue.Copy(value) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				work()
			}
		})
	}
}
