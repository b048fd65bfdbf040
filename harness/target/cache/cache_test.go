package cache_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/target/cache"
)

var _ = Describe("A recording", func() {
	var dir, path string
	BeforeEach(func() {
		dir = GinkgoT().TempDir()
		path = filepath.Join(dir, "vendor_model-abc.jsonl")
	})
	open := func() *cache.Recording {
		recording, err := cache.Open(dir, "vendor/model", "abc")
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { _ = recording.Close() }) // some specs have closed it
		return recording
	}
	reply := func(r *cache.Recording, caseID string, repeat int) string {
		text, _ := r.Get(caseID, "hello", repeat)
		return text
	}

	It("keeps its first reply when an editor adds a byte-order mark", func() {
		made := open()
		Expect(made.Put("a", "hello", 0, "1")).To(Succeed())
		Expect(made.Close()).To(Succeed())
		text, err := os.ReadFile(path)
		Expect(err).NotTo(HaveOccurred())
		Expect(os.WriteFile(path, append([]byte("\uFEFF"), text...), 0o644)).To(Succeed())
		Expect(reply(open(), "a", 0)).To(Equal("1"))
	})

	It("serves later runs, even after a kill, and never the run that makes it", func() {
		killed := open()
		Expect(killed.Put("a", "hello", 0, "{\n\"n\": 1}")).To(Succeed())
		Expect(reply(killed, "a", 0)).To(BeEmpty())
		Expect(reply(open(), "a", 0)).To(MatchJSON(`{"n":1}`))
		Expect(reply(open(), "a", 1)).To(BeEmpty())
	})

	It("gives cases with one input their own replies, and a renamed case an old one", func() {
		first := open()
		Expect(first.Put("a", "hello", 0, "1")).To(Succeed())
		Expect(first.Put("b", "hello", 0, "2")).To(Succeed())
		later := open()
		Expect([]string{reply(later, "a", 0), reply(later, "b", 0), reply(later, "renamed", 0)}).To(Equal([]string{"1", "2", "1"}))
	})

	It("carries on after a line that was cut short, and keeps what another run added", func() {
		Expect(os.WriteFile(path, []byte(`{"format_version":1,"case":"a","inp`), 0o644)).To(Succeed())
		one, other := open(), open()
		Expect(one.Put("a", "hello", 0, "1")).To(Succeed())
		Expect(other.Put("a", "hello", 1, "2")).To(Succeed())
		Expect(one.Close()).To(Succeed())
		Expect(other.Close()).To(Succeed())
		Expect([]string{reply(open(), "a", 0), reply(open(), "a", 1)}).To(Equal([]string{"1", "2"}))
	})

	It("refuses a later format", func() {
		Expect(os.WriteFile(path, []byte(`{"format_version":99}`), 0o644)).To(Succeed())
		_, err := cache.Open(dir, "vendor/model", "abc")
		Expect(err).To(MatchError(ContainSubstring("upgrade skilldrill")))
	})
})
