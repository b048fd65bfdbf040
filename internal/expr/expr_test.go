package expr_test

import (
	"maps"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

const data = `{
	"total": 10, "count": 4, "n": 2, "price": 2.5, "text": "héllo", "nothing": null, "id": 9007199254740993,
	"items": [3, 1.5, 2], "stock": {"pear": 1, "fig": 2, "apple": 3, "kiwi": 4},
	"rows": [{"name": "b", "size": 2}, {"name": "a", "size": 0.5}, {"name": "c", "size": 2}],
	"clean": {"output": {"data": {"text": "a ${n} b", "serial": 123456789012345678901234}}}}`

// fixture returns a scope over a fresh copy of data, and its names.
func fixture() (expr.Scope, []string) {
	decoded, err := jsonvalue.Decode([]byte(data))
	if err != nil {
		panic(err)
	}
	return scopeOf(decoded.(map[string]any))
}

func scopeOf(values map[string]any) (expr.Scope, []string) {
	return func(name string) (any, bool) {
		value, ok := values[name]
		return value, ok
	}, slices.Sorted(maps.Keys(values))
}

func compile(source string) *expr.Expr {
	GinkgoHelper()
	_, names := fixture()
	e, err := expr.Compile(source, names)
	Expect(err).NotTo(HaveOccurred())
	return e
}

func eval(source string) (any, error) {
	GinkgoHelper()
	scope, _ := fixture()
	return compile(source).Eval(scope)
}

func gives(source, want string) {
	wanted, err := jsonvalue.Decode([]byte("[" + want + "]"))
	Expect(err).NotTo(HaveOccurred())
	got, err := eval(source)
	Expect(err).NotTo(HaveOccurred())
	Expect([]any{got}).To(Equal(wanted))
}

var _ = Describe("an expression", func() {
	DescribeTable("has one kind of number", gives, EntryDescription("%s is %s"),
		Entry(nil, "[total / count, n + 1, n - price, n * price, -n, n % 2, price % 2]", "[2.5, 3, -0.5, 5, -2, 0, 0.5]"),
		Entry(nil, "3 / 2 == 1.5 && 1 == 1.0 && 1u + 1 == n && price > n && 2.0 in items", "true"),
		Entry(nil, "(total - 1) / size(items)", "3"),
		Entry(nil, "[items[n - 1], items[total / 5], items[1.0]]", "[1.5, 2, 1.5]"),
		Entry(nil, "text.substring(0, n) + text.substring(math.round(price), double(4))", `"hél"`),
		Entry(nil, "[string(n), string(price * 2), string(1234567.5)]", `["2", "5", "1234567.5"]`),
		Entry(nil, "[math.ceil(n), math.floor(price), math.abs(-price), math.greatest(items), math.least(n, price)]", "[2, 2, 2.5, 3, 2]"),
		Entry(nil, "[sum(items), rows.map(r, r.size).sum(), sum([])]", "[6.5, 4.5, 0]"),
		Entry(nil, "items.sort()", "[1.5, 2, 3]"),
		Entry(nil, "rows.sortBy(r, r.size).map(r, r.name)", `["a", "b", "c"]`),
		Entry(nil, "'%.2f of %d'.format([n, total])", `"2.00 of 10"`),
		Entry(nil, "type(n) == type(price) && type(n) == number && type(text) == string", "true"),
		Entry(nil, "[id, id + 2, id / 1, string(id)]", `[9007199254740993, 9007199254740995, 9007199254740993, "9007199254740993"]`),
		Entry(nil, "[clean.output.data][0].serial > 1 ? [clean.output.data].map(d, d) : []", `[{"text": "a ${n} b", "serial": 123456789012345678901234}]`),
		Entry(nil, "9223372036854775807 * 2", "1.8446744073709552e19"),
	)

	DescribeTable("has CEL's extensions", gives, EntryDescription("%s is %s"),
		Entry(nil, "stock.map(fruit, fruit)", `["apple", "fig", "kiwi", "pear"]`),
		Entry(nil, "{'b': 1, 'c': 1, 'a': 1}.filter(key, true)", `["a", "b", "c"]`),
		Entry(nil, "[stock.?plum.orValue(0), stock.?fig.orValue(0), nothing.?a.orValue(7), items[?9], stock.?fig.optMap(f, f + 1)]", "[0, 2, 7, null, 3]"),
		Entry(nil, "[has(stock.fig), has(stock.plum), has(nothing.a), stock.plum > 0 || true]", "[true, false, false, true]"),
		Entry(nil, "cel.bind(n, n + 1, n * n) + n", "11"),
		Entry(nil, "sets.contains(items, [2]) && text.matches('^h')", "true"),
		Entry(nil, `regex.extractAll('a1b22', r'\d+').join('-')`, `"1-22"`),
		Entry(nil, "[text.replace('l', 'L'), text.replace('l', '', n - 1), regex.replace(text, 'l+', '-'), ['a', 'b'].join()]", `["héLLo", "hélo", "hé-o", "ab"]`),
		Entry(nil, "(items + [4]).slice(n, 4) + lists.range(n)", "[2, 4, 0, 1]"),
		Entry(nil, "{'first': rows[0], n: nothing.a.b}", `{"first": {"name": "b", "size": 2}, "2": null}`),
		Entry(nil, "[timestamp('2026-01-02T00:00:00Z') - duration('24h'), duration('90s')]", `["2026-01-01T00:00:00Z", "90s"]`),
	)

	DescribeTable("fails with a reason", func(source, message string) {
		Expect(eval(source)).Error().To(MatchError(HaveSuffix(message)))
	},
		Entry(nil, "total / (n - 2)", "total / (n - 2): division by zero"),
		Entry(nil, "price % 0.0", "division by zero"),
		Entry(nil, "1e308 * total", "not a finite number"),
		Entry(nil, "math.sqrt(-1)", "not a finite number"),
		Entry(nil, "text + n", "cannot compute string + number"),
		Entry(nil, "nothing > 1", "cannot compute null > number"),
		Entry(nil, "[1, 'a'].sort()", "cannot compute number < string"),
		Entry(nil, "nothing.all(x, x)", "cannot loop over null"),
		Entry(nil, "size(clean.output.data.txt)", `clean.output.data.txt: no such field; did you mean "text"?`),
		Entry(nil, "items[3]", "items[3]: items is a list of length 3"),
		Entry(nil, "text.size", "text is of type string and has no fields"),
		Entry(nil, "type(n)", "not a JSON value"),
	)

	DescribeTable("is stopped when it costs too much", func(source string) {
		Expect(eval(source)).Error().To(MatchError(ContainSubstring("costs too much to evaluate")))
	},
		Entry("in loops", "lists.range(9999).all(a, lists.range(9999).size() > 0)"),
		Entry("by comparing every pair of a list", "lists.range(20000).distinct().size()"),
		Entry("by comparing every pair of two lists", "sets.contains(lists.range(20000), lists.range(20000))"),
		Entry("by doubling a text", "[text]"+strings.Repeat(".map(s, s + s)", 40)),
		Entry("by doubling a list", "[items]"+strings.Repeat(".map(l, l + l)", 40)),
		Entry("by comparing nested lists", "cel.bind(x, [items]"+strings.Repeat(".map(l, [l, l])", 40)+", x == x)"),
		Entry("by nesting bindings", "cel.bind(l, items, "+strings.Repeat("cel.bind(l, [l, l], ", 40)+"l"+strings.Repeat(")", 41)),
		Entry("by one replacement", "cel.bind(s, [text]"+strings.Repeat(".map(s, s + s)", 16)+"[0], s.replace('', s) == '')"),
	)

	It("may compare lists as sets", func() {
		Expect(eval("sets.equivalent([1, 2, 1].distinct(), [2, 1]) && sets.contains([1, 2], [2]) && !sets.intersects([1], [2])")).To(BeTrue())
		Expect(eval("n.distinct()")).Error().To(HaveOccurred())
	})

	It("may loop over ten thousand rows", func() {
		Expect(eval("lists.range(10000).map(i, {'n': i}).filter(r, r.n % 2 == 0).map(r, r.n).sum()")).To(Equal(24995000.0))
	})

	DescribeTable("does not compile", func(source, message string) {
		_, names := fixture()
		Expect(expr.Compile(source, names)).Error().To(MatchError(And(ContainSubstring(message), Not(ContainSubstring("\n")))))
	},
		Entry(nil, " ", "empty expression"),
		Entry(nil, "totl", `unknown name "totl"; did you mean "total"?`),
		Entry(nil, "rows.map(row, rw.name)", `unknown name "rw"; did you mean "row"?`),
		Entry(nil, "rows.all(r, true) && r.size > 0", `unknown name "r"`),
		Entry(nil, "text.startWith('a')", `unknown function "startWith"; did you mean "startsWith"?`),
		Entry(nil, "math.flor(n)", `did you mean "math.floor"?`),
		Entry(nil, "trim(text)", "trim(_) is not valid; write _.trim()"),
		Entry(nil, "rows.filter(true)", "wrong arguments for filter"),
		Entry(nil, "n +", "bad syntax at column 4"),
		Entry(nil, "text.matches('(')", "missing closing )"),
		Entry(nil, "Order{id: 1}", "write a map"),
	)

	It("lists its constants, but for those in paths", func() {
		Expect(compile("rows[0]['name'] in ['a', true] || n > -2").Literals()).To(Equal([]any{"a", true, -2.0}))
	})

	DescribeTable("lists its longest static paths", func(source string, want ...string) {
		var paths []string
		for _, path := range compile(source).Paths() {
			paths = append(paths, strings.Join(path, " "))
		}
		Expect(paths).To(Equal(want))
	},
		Entry(nil, "clean.output['data'].text.size() + n + n", "clean output data text", "n"),
		Entry(nil, "rows[0].name + rows[n].name", "rows 0 name", "rows", "n"),
		Entry(nil, "has(stock.fig) ? clean.?output.data.orValue(n) : 0", "stock fig", "clean output data", "n"),
		Entry(nil, "rows.map(text, text.name)", "rows"),
	)

	It("is a condition only when it is true or false", func() {
		scope, _ := fixture()
		Expect(compile("n > 1").Bool(scope)).To(BeTrue())
		Expect(compile("n").Bool(scope)).Error().To(MatchError("n: want true or false, got integer"))
	})

	It("asks only for the names that it reaches", func() {
		var asked []string
		Expect(compile("n > 1 || total > 1").Bool(func(name string) (any, bool) {
			asked = append(asked, name)
			return 2.0, true
		})).To(BeTrue())
		Expect(asked).To(Equal([]string{"n"}))
	})

	It("computes what floats do, whether or not the operands are whole", func() {
		e := compile("[total + n, total - n, total * n, total / n, total < n]")
		numbers := rapid.OneOf(rapid.Float64Range(0.001, 1e6), rapid.Map(rapid.IntRange(1, 1e6), func(i int) float64 { return float64(i) }))
		for i := range 500 {
			pair := rapid.SliceOfN(numbers, 2, 2).Example(int(GinkgoRandomSeed()) + i)
			x, y := pair[0], pair[1]
			scope, _ := scopeOf(map[string]any{"total": x, "n": y})
			Expect(e.Eval(scope)).To(Equal([]any{x + y, x - y, x * y, x / y, x < y}))
		}
	})
})
