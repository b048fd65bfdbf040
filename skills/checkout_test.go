package skills_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/skills"
)

var _ = It("A skill's files have one digest in a Windows checkout and any other, until they are edited", func() {
	digestOf := func(body, lineEnd string) string {
		dir := GinkgoT().TempDir()
		text := strings.ReplaceAll("---\nname: track\ndescription: Finds parcels.\n---\n"+body, "\n", lineEnd)
		Expect(os.WriteFile(filepath.Join(dir, "SKILL.md"), []byte(text), 0o644)).To(Succeed())
		catalogue, err := skills.Load(dir)
		Expect(err).NotTo(HaveOccurred())
		return catalogue.Find("track").FilesDigest()
	}
	Expect(digestOf("Look.\n", "\r\n")).To(And(Equal(digestOf("Look.\n", "\n")), Not(Equal(digestOf("Ask.\n", "\r\n")))))
})
