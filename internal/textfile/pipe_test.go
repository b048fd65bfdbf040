//go:build unix

package textfile_test

import (
	"io"
	"os"
	"path/filepath"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/textfile"
)

var _ = It("writes into a pipe or device, and leaves it in place", func() {
	path := filepath.Join(GinkgoT().TempDir(), "pipe")
	Expect(syscall.Mkfifo(path, 0o600)).To(Succeed())
	reader, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	Expect(err).NotTo(HaveOccurred())
	defer reader.Close()
	Expect(textfile.Replace(path, []byte("report"))).To(Succeed())
	Expect(io.ReadAll(reader)).To(BeEquivalentTo("report"))
	Expect(os.Stat(path)).To(HaveField("Mode()", os.ModeNamedPipe|0o600))
})
