package realpath_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/realpath"
)

func TestRealPath(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "realpath")
}

var _ = DescribeTable("A real path, with or without a cache", func(written, want string) {
	root, err := filepath.EvalSymlinks(GinkgoT().TempDir())
	Expect(err).NotTo(HaveOccurred())
	GinkgoT().Chdir(root)
	Expect(os.MkdirAll("a/b/c", 0o755)).To(Succeed())
	Expect(os.Symlink("a/b", "link")).To(Succeed())
	cache := realpath.Cache{}
	found := []string{realpath.Of(written), cache.Of(written), cache.Of(written)}
	Expect(found).To(HaveEach(filepath.Join(root, want)))
},
	Entry("of the current folder", ".", "."),
	Entry("of the folder above", "..", ".."),
	Entry("of a folder", "./a//b/", "a/b"),
	Entry("of a link", "link", "a/b"),
	Entry("below a link", "link/c", "a/b/c"),
	Entry("of nothing", "a/missing", "a/missing"),
)
