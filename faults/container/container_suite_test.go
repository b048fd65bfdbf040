package container_test

import (
	"context"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/container"
)

// The specs that need an engine are in services/.
func TestContainer(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "container")
}

var _ = Describe("connecting to an engine that is not there", func() {
	It("is a typed error of one line, and no other engine is used", func(ctx context.Context) {
		GinkgoT().Setenv("DOCKER_HOST", "unix://"+filepath.Join(GinkgoT().TempDir(), "absent.sock"))
		_, err := container.Connect(ctx)
		Expect(err).To(BeAssignableToTypeOf(&container.UnavailableError{}))
		Expect(err.Error()).To(MatchRegexp(`\Acontainers need a running Docker engine[^\n]*absent\.sock[^\n]*\z`))
	})
})
