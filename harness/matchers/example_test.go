package matchers_test

import (
	"context"
	"fmt"
	"os"

	"github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/goldenset"
	"github.com/skilldrill/skilldrill/harness/matchers"
)

func ExamplePassGate() {
	g := gomega.NewGomega(func(message string, _ ...int) { fmt.Println(message) }) // in a test, gomega.NewWithT(t)
	project, err := os.MkdirTemp("", "shop")
	g.Expect(err).NotTo(gomega.HaveOccurred())
	defer os.RemoveAll(project)
	g.Expect(os.CopyFS(project, os.DirFS("../goldenset/testdata/shop"))).To(gomega.Succeed())

	alwaysTrack := func(context.Context, goldenset.Request) (goldenset.Answer, error) {
		return goldenset.Answer{Skills: []string{"track"}}, nil
	}
	result, err := goldenset.Run(context.Background(), goldenset.Options{Project: project, Router: alwaysTrack})
	g.Expect(err).NotTo(gomega.HaveOccurred())
	g.Expect(result).To(matchers.PassCase("late"))
	g.Expect(result).To(matchers.PassGate("accuracy"))
	// Output:
	// Expected gate accuracy to pass:
	// fail: router accuracy: 60.0% (3/5), needs at least 8/10
}
