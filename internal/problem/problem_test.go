package problem_test

import (
	"errors"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/problem"
)

var _ = Describe("a list of problems", func() {
	It("is no error when empty", func() {
		var list problem.List
		list.Add(problem.Position{}, nil)
		Expect(list.Err()).To(Succeed())
	})

	It("reads in file order, without repeats", func() {
		var list problem.List
		for _, at := range []problem.Position{{Path: "b"}, {Path: "a", Line: 10}, {Path: "a", Line: 9}, {Path: "b"}, {}} {
			list.Addf(at, "bad")
		}
		Expect(list.Err()).To(MatchError("bad\na:9: bad\na:10: bad\nb: bad"))
	})

	It("says a file of the wrong kind alone, and keeps the rest", func() {
		list := problem.List{{Message: "follows"}, {Message: "wrong", Kind: problem.WrongFile}}
		Expect(list.Err()).To(And(MatchError("wrong"), HaveLen(2)))
	})

	It("keeps the places of wrapped problems, and places other errors itself", func() {
		var list problem.List
		fallback := problem.Position{Path: "c"}
		list.Add(fallback, fmt.Errorf("wrapped: %w", problem.List{problem.New(problem.Position{Path: "a"}, "one")}))
		list.Add(fallback, problem.New(problem.Position{Path: "b"}, "two"))
		list.Add(fallback, errors.New("three"))
		Expect(list).To(MatchError("a: one\nb: two\nc: three"))
	})
})

var _ = DescribeTable("Suggest", func(wrong, valid, want string) {
	Expect(problem.Suggest(wrong, strings.Fields(valid))).To(Equal(want))
},
	Entry("names a close match", "Expct", "input expect", `; did you mean "expect"?`),
	Entry("breaks a tie by the alphabet", "cat", "hat bat", `; did you mean "bat"?`),
	Entry("lists few choices", "something", "input expect", "; use one of input, expect"),
	Entry("measures closeness in letters, not bytes", "查询订单", "发送消息 expect", "; use one of 发送消息, expect"),
	Entry("lists many short choices", "text", "a b c d e f g h i j k l not", "; use one of a, b, c, d, e, f, g, h, i, j, k, l, not"),
	Entry("takes no short word for another", "to", "id not", "; use one of id, not"),
	Entry("names none of many that are all far", "text", strings.Repeat("refund_order ", 40), ""),
	Entry("says nothing with no choices", "x", "", ""),
)

var _ = DescribeTable("Misspelling", func(word, want string) {
	Expect(problem.Misspelling(word, []string{"type", "minLength", "description"})).To(Equal(want))
},
	Entry("is nothing for a valid name", "type", ""),
	Entry("sees through case and separators", "min_length", "minLength"),
	Entry("allows a swap in a short name", "tpye", "type"),
	Entry("allows no two slips in a short name", "time", ""),
	Entry("allows two slips in a long name", "discripton", "description"),
)
