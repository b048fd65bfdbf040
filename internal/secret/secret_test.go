package secret_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/secret"
)

func TestSecret(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "secret")
}

func masking(secrets ...string) *secret.Masker {
	m := &secret.Masker{Mark: "#"}
	m.Add(secrets...)
	return m
}

var _ = Describe("A masker", func() {
	DescribeTable("finds a secret however it is escaped",
		func(value, echo string) { Expect(masking(value).Text("<" + echo + ">")).To(Equal("<#>")) },
		Entry("not at all", "a+b%41&c", "a+b%41&c"),
		Entry("for a query", "a b/é", "a+b%2f%C3%A9"),
		Entry("for JSON", "a/\"<\n😀", `a\/\"\u003c\n\ud83d\ude00`),
		Entry("for Go", "a\x00\a\xff", `a\x00\a\xff`),
		Entry("for Python", "it's", `it\'s`),
		Entry("for HTML", `<a&"`, "&lt;a&amp;&#34;"),
		Entry("in several ways at once", "a/b/c/d", `a%2Fb\/c&#47;d`),
		Entry("without the line end that it was saved with", "token\r\n", "token"),
		Entry("when it is all backslashes", strings.Repeat(`\`, 60), strings.Repeat(`\\`, 60)),
	)

	It("leaves nothing of secrets that hold or overlap each other", func() {
		Expect(masking("abc", "abcdef", "efgh").Text("abcdefgh abcabc abcde")).To(Equal("# ## #de"))
	})

	It("leaves other text as it is", func() {
		const text = `toke 100% & \ \u12 %4`
		Expect(masking("token", "").Text(text)).To(Equal(text))
		Expect(masking("token").Finds(text)).To(BeFalse())
	})

	It("masks the long parts and the password of a secret URL", func() {
		m := masking("https://ana:pw@x.test/services/T0123456789AB")
		Expect(m.Text("services T0123456789AB pw")).To(Equal("services # #"))
	})

	It("takes a short key for a placeholder", func() {
		Expect(secret.ForKeys("ollama", "sk-12345").Bytes([]byte("ollama sk-12345"))).To(BeEquivalentTo("ollama [key]"))
	})

	It("masks a copy of data: keys, numbers, flags, and short secrets that stand alone", func() {
		m := masking("ab", "1234", "token")
		m.Shortest, m.Flags = 3, map[string]bool{"ill": true}
		data := map[string]any{"token": []any{"ab", "about", 1234.0, 12345.0}, "ill": true, "paid": true}
		Expect(m.Value(data)).To(Equal(map[string]any{"#": []any{"#", "about", "#", 12345.0}, "ill": "#", "paid": true}))
		Expect(data).To(HaveKeyWithValue("token", ContainElement("ab")))
	})
})
