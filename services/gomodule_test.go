package services_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("A separate Go module", func() {
	It("runs the specs of docs/go.md, and gets the binary's verdict", func(ctx context.Context) {
		checkout, err := filepath.Abs("..")
		Expect(err).NotTo(HaveOccurred())
		module, source := project(GinkgoT().TempDir()), project(checkout)
		inModule := func(program string, args ...string) (string, error) {
			command := exec.CommandContext(ctx, program, args...)
			command.Dir, command.Env = string(module), append(os.Environ(), "GOWORK=off", "GOFLAGS=-mod=mod "+os.Getenv("GOFLAGS"))
			output, err := command.CombinedOutput()
			return string(output), err
		}
		const library = "github.com/skilldrill/skilldrill"
		Expect(os.CopyFS(filepath.Join(string(module), "shop"), os.DirFS("../harness/goldenset/testdata/shop"))).To(Succeed())
		// With the library's own requirements, every module is already in the cache.
		module.write("go.mod", strings.Replace(source.read("go.mod"), library, "example.com/shop", 1))
		module.write("go.sum", source.read("go.sum"))
		Expect(inModule("go", "mod", "edit", "-require="+library+"@v0.0.0", "-replace="+library+"="+checkout)).To(BeEmpty())
		specs := regexp.MustCompile("(?s)```go\n(package .*?)```").FindStringSubmatch(source.read("docs/go.md"))[1]
		module.write("shop_test.go", specs)
		path, err := binary()
		Expect(err).NotTo(HaveOccurred())

		output, err := inModule("go", "test", "-v", "-ginkgo.no-color")
		Expect(err).NotTo(HaveOccurred(), output)
		Expect(output).To(ContainSubstring("7 Passed | 0 Failed | 0 Pending | 1 Skipped"))
		Expect(inModule(path, "report", "--config", "shop")).To(ContainSubstring("PASS"))
		Expect(inModule("go", "list", "-deps", "-test")).To(And(ContainSubstring(library+"/harness/matchers"), Not(MatchRegexp("testcontainers|sqlite|google.golang.org/grpc"))))

		By("breaking the skill")
		module.write("shop_test.go", strings.Replace(specs, "price - 2", "price - 3", 1))
		output, err = inModule("go", "test", "-ginkgo.no-color")
		Expect(err).To(HaveOccurred())
		Expect(output).To(And(ContainSubstring("5 Passed | 2 Failed"), ContainSubstring("case refund:fee")))
		output, err = inModule(path, "report", "--config", "shop")
		Expect(err).To(MatchError("exit status 1"), output)
	})
})
