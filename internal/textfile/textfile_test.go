package textfile_test

import (
	"bytes"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/textfile"
)

var _ = Describe("a text file", func() {
	var path string
	BeforeEach(func() { path = filepath.Join(GinkgoT().TempDir(), "file") })

	DescribeTable("reads as UTF-8 with plain line ends", func(saved string) {
		Expect(os.WriteFile(path, []byte(saved), 0o644)).To(Succeed())
		Expect(textfile.Read(path)).To(BeEquivalentTo("é\nb"))
	},
		Entry("from a byte-order mark and CRLF", "\ufeffé\r\nb"),
		Entry("from CR", "é\rb"),
		Entry("from UTF-16LE", "\xff\xfe\xe9\x00\n\x00b\x00"),
		Entry("from UTF-16BE", "\xfe\xff\x00\xe9\x00\n\x00b"),
	)

	DescribeTable("has one content in every checkout", func(saved, content string) {
		Expect(os.WriteFile(path, []byte(saved), 0o644)).To(Succeed())
		var copied bytes.Buffer
		Expect(textfile.CopyContent(&copied, path)).To(Succeed())
		Expect(copied.String()).To(Equal(content))
	},
		Entry("from Windows", "\ufeffa\r\nb\r\n", "a\nb\n"),
		Entry("while data stays as it is", "\x89PNG\r\n", "\x89PNG\r\n"),
	)

	DescribeTable("is refused, with the line, in another encoding", func(saved string) {
		Expect(os.WriteFile(path, []byte(saved), 0o644)).To(Succeed())
		Expect(textfile.Read(path)).Error().To(MatchError(HavePrefix(path + ":2: not UTF-8")))
	},
		Entry("Latin-1", "a\ncaf\xe9"),
		Entry("binary", "a\n\x00"),
	)

	It("is named once when missing", func() {
		Expect(textfile.Read(path)).Error().To(MatchError(path + ": no such file or directory"))
	})

	It("is refused past the size limit", func() {
		Expect(os.WriteFile(path, nil, 0o644)).To(Succeed())
		Expect(os.Truncate(path, textfile.MaxBytes+1)).To(Succeed())
		Expect(textfile.Read(path)).Error().To(MatchError(ContainSubstring("larger than the limit")))
	})

	It("is replaced whole, in a new folder if need be, leaving no draft", func() {
		nested := filepath.Join(path, "out")
		Expect(textfile.Replace(nested, []byte("the first"))).To(Succeed())
		Expect(textfile.Replace(nested, []byte("second"))).To(Succeed())
		Expect(os.ReadFile(nested)).To(BeEquivalentTo("second"))
		Expect(os.ReadDir(path)).To(HaveLen(1))
	})
})
