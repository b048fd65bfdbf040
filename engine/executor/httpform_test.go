//go:build unix

package executor_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
)

var _ = Describe("an HTTP form", func() {
	var shop *backend
	var dir string
	upload := func(settings string, env executor.Environment) executor.Executor {
		skill := skillWith(`executor: {http: {` + plain + `, form: {n: 1}, files: {doc: "${input.path}"}` + settings + `}}`)
		dir = filepath.Dir(skill.Manifest.Source.Path)
		for _, folder := range []string{"in", ".git", ".skilldrill"} {
			Expect(os.Mkdir(filepath.Join(dir, folder), 0o700)).To(Succeed())
			Expect(os.WriteFile(filepath.Join(dir, folder, "a.json"), []byte("from "+folder), 0o600)).To(Succeed())
		}
		Expect(os.WriteFile(filepath.Join(dir, ".env"), nil, 0o600)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, "in", "big"), make([]byte, 8<<20+1), 0o600)).To(Succeed())
		Expect(os.Symlink("../manifest.yaml", filepath.Join(dir, "in", "out"))).To(Succeed())
		Expect(os.Symlink("../.env", filepath.Join(dir, "in", "disguised"))).To(Succeed())
		spec, problems := executor.Parse(skill)
		Expect(problems).To(BeEmpty())
		return executor.New(spec, env)
	}
	BeforeEach(func() { shop = serve(answering(200, "{}")) })

	It("is URL-encoded, with text staying text", func() {
		subject := shop.skill(plain + `, form: {q: "${input.q}", ids: [1, 2], none: null}`)
		Expect(run(subject, object{"q": "a&b=c"}).Error).To(BeNil())
		Expect(shop.received()).To(ConsistOf(And(HaveField("Body", "ids=1&ids=2&q=a%26b%3Dc"),
			HaveField("Header", HaveKeyWithValue("Content-Type", ConsistOf("application/x-www-form-urlencoded"))))))
	})

	It("is multipart with files, and the same bytes each time", func() {
		subject := upload(", read: [in]", shop.env())
		for range 2 {
			Expect(run(subject, object{"path": "in/a.json"}).Error).To(BeNil())
		}
		got := shop.received()
		Expect(got[1].Body).To(Equal(got[0].Body))
		request, _ := http.NewRequest(http.MethodPost, "/", strings.NewReader(got[0].Body))
		request.Header = got[0].Header
		_, file, err := request.FormFile("doc")
		Expect(err).NotTo(HaveOccurred())
		Expect([]any{request.FormValue("n"), file.Filename, file.Size}).To(Equal([]any{"1", "a.json", int64(7)}))
	})

	DescribeTable("sends nothing for a file", func(settings, path, why string) {
		Expect(run(upload(settings, shop.env()), object{"path": path})).To(failWith(failure.InvalidInput, why))
		Expect(shop.received()).To(BeEmpty())
	},
		Entry("above its folder", "", "../other", "outside the folders"),
		Entry("beside those that it may read", ", read: [in]", "in/../manifest.yaml", "outside the folders"),
		Entry("that is a link out of them", ", read: [in]", "in/out", "outside the folders"),
		Entry("that is .env", "", ".env", "no skill may send"),
		Entry("that is a link to .env", "", "in/disguised", "no skill may send"),
		Entry("in .git, even if that is declared", ", read: [.git]", ".git/a.json", "no skill may send"),
		Entry("in .skilldrill", "", ".skilldrill/a.json", "no skill may send"),
		Entry("that is missing", "", "absent", "no such file"),
		Entry("that is a folder", "", "in", "not a file"),
		Entry("that is too large", "", "in/big", "8 MiB"),
	)

	It("makes a file up in a drill", func() {
		env := shop.env()
		env.Disposable = true
		Expect(run(upload("", env), object{"path": ".git/a.json"}).Error).To(BeNil())
		Expect(shop.received()[0].Body).To(And(ContainSubstring("sample"), Not(ContainSubstring("from .git"))))
	})

	DescribeTable("is refused on loading", func(executorLine, why string) {
		_, problems := executor.Parse(skillWith("executor: {http: {" + plain + ", " + executorLine + "}}"))
		Expect(problems.Err()).To(MatchError(ContainSubstring(why)))
	},
		Entry(nil, "form: {a: 1}, body: {}", "not both"),
		Entry(nil, "form: {a: 1}, method: GET", "sends no body"),
		Entry(nil, "files: {a: b}, headers: {content-type: x}", "boundary"),
		Entry(nil, "read: [in]", "has no files"),
	)
})
