package stub_test

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
)

var _ = Describe("a form", func() {
	It("shows a stub its fields, and is a double whatever its boundary", func() {
		path := filepath.Join(GinkgoT().TempDir(), "stubs.yaml")
		Expect(os.WriteFile(path, []byte(`routes: [{method: POST, path: /up, effect: true, replies: [{match: {n: 7}, json: "${body}"}]}]`), 0o600)).To(Succeed())
		stubs, err := stub.Load(path)
		Expect(err).NotTo(HaveOccurred())
		proxy, err := faults.Listen(faults.Options{Backend: stubs, Route: stubs.Route})
		Expect(err).NotTo(HaveOccurred())
		defer proxy.Close()
		post := func(kind string, body io.Reader) []byte {
			reply, err := http.Post(proxy.URL.String()+"/up", kind, body)
			Expect(err).NotTo(HaveOccurred())
			defer reply.Body.Close()
			text, _ := io.ReadAll(reply.Body)
			return text
		}
		Expect(post("application/x-www-form-urlencoded", strings.NewReader("n=7&q=a%26b"))).To(MatchJSON(`{"n": "7", "q": "a&b"}`))
		for range 2 {
			var body bytes.Buffer
			parts := multipart.NewWriter(&body)
			file, _ := parts.CreateFormFile("doc", "a.txt")
			_, _ = io.WriteString(file, "hi")
			Expect(parts.WriteField("n", "7")).To(Succeed())
			Expect(parts.Close()).To(Succeed())
			Expect(post(parts.FormDataContentType(), &body)).To(MatchJSON(
				`{"n": "7", "doc": {"filename": "a.txt", "type": "application/octet-stream", "size": 2, "text": "hi"}}`))
		}
		Expect(proxy.Ledger()).To(And(HaveField("Landed", 3), HaveField("Doubled", 1)))
	})
})
