package main

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("A baseline from when every embeddings model fired from 1", func() {
	var (
		w *workspace
		s *vectorServer
	)
	// Every word has five letters, so a request that shares one of its five with a skill is near the threshold.
	saveFormer := func() {
		var skills, cases strings.Builder
		for i := range 100 {
			fmt.Fprintf(&skills, "  - {name: sk%03d, description: wo%03d}\n", i, i)
			fmt.Fprintf(&cases, "- {input: wo%03d aaaaa bbbbb ccccc x%04d, expect: sk%03d}\n", i, i, i)
		}
		write("skills.yaml", "skills:\n"+skills.String())
		write("golden/all.yaml", cases.String())
		s.configure("fuse: false, threshold: 1")
		w.skilldrill("run", "--save-baseline", "baseline.json")
		Expect(read("baseline.json")).To(ContainSubstring(`"threshold":1`))
		write("baseline.json", strings.NewReplacer("semantic-2", "semantic-1", `,"threshold":1,`,
			",").Replace(read("baseline.json")))
		s.configure("fuse: false")
	}
	run := func(flags ...string) outcome {
		return w.skilldrill(append([]string{"run", "--baseline", "baseline.json"}, flags...)...)
	}
	BeforeEach(func() { w, s = newWorkspace(), serveVectors() })

	It("gives no regression where only the default changed", func() {
		saveFormer()
		Expect(run()).To(exitWith(exitPass))
		write("baseline.json", strings.ReplaceAll(read("baseline.json"), "semantic-1", "semantic-2"))
		Expect(run()).To(exitWith(exitFail), "the stored answers alone would be a regression")
	})

	It("still fails when another model is behind the name", func() {
		saveFormer()
		s.change(func() {
			s.answer = func(_ []string, data []map[string]any) (int, any) {
				for _, one := range data {
					one["embedding"] = s.vector("alike")
				}
				return 0, nil
			}
		})
		Expect(run()).To(exitWith(exitFail))
	})

	It("is left as it is under a threshold of 1, and in a dry run", func() {
		saveFormer()
		s.change(func() {})
		Expect(run("--dry-run")).To(exitWith(exitPass))
		Expect(s.asked()).To(BeEmpty())
		s.configure("fuse: false, threshold: 1")
		Expect(run()).To(exitWith(exitPass))
	})
})
