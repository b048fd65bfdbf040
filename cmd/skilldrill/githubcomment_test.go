package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// fakeGH answers from files in the current folder, and keeps the request that would change something.
const fakeGH = `#!/bin/sh
case "$*" in
"api user") read -r me <user.json && echo "$me" ;;
*--paginate) cat comments.json ;;
*) echo "$*" >call; cat >request.json; echo '{"html_url": "https://github.test/c/1"}' ;;
esac
`

var _ = Describe("comment", func() {
	var w *workspace
	post := func(flags ...string) outcome {
		return w.skilldrill(append([]string{"comment", "report.md", "--pr", "7"}, flags...)...)
	}
	posted := func() string {
		var request struct{ Body string }
		Expect(json.Unmarshal([]byte(read("request.json")), &request)).To(Succeed())
		return request.Body
	}
	// earlier posts once, and has that comment on the second page as number 42.
	earlier := func(author string) {
		Expect(post()).To(exitWith(exitPass))
		body, _ := json.Marshal(posted())
		write("comments.json", `[{"id":1,"body":"hello","user":{"type":"Bot"}}][{"id":42,"body":`+string(body)+`,"user":`+author+`}]`)
	}
	BeforeEach(func() {
		if _, err := exec.LookPath("/bin/sh"); err != nil {
			Skip("the fake gh needs /bin/sh")
		}
		w = newWorkspace()
		w.env["GITHUB_REPOSITORY"] = "shop/agent"
		bin := GinkgoT().TempDir()
		Expect(os.WriteFile(filepath.Join(bin, "gh"), []byte(fakeGH), 0o755)).To(Succeed())
		GinkgoT().Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
		write("report.md", "## PASS $(date) \"é\"\n")
		write("comments.json", "[]")
	})

	It("adds a comment, and prints its address", func() {
		Expect(post().Stdout).To(Equal("https://github.test/c/1\n"))
		Expect(read("call")).To(HavePrefix("api repos/shop/agent/issues/7/comments --method POST"))
		Expect(posted()).To(HaveSuffix("-->\n" + read("report.md")))
	})

	DescribeTable("replaces only its own earlier comment",
		func(me, author, key, call string) {
			write("user.json", me)
			earlier(author)
			Expect(post("--key", key)).To(exitWith(exitPass))
			Expect(read("call")).To(ContainSubstring(call))
		},
		Entry("as a workflow", "", `{"type":"Bot"}`, "", "issues/comments/42 --method PATCH"),
		Entry("as a person", `{"login":"ann"}`+"\n", `{"login":"ann","type":"User"}`, "", "issues/comments/42 --method PATCH"),
		Entry("not a person's copy", "", `{"login":"bob","type":"User"}`, "", "POST"),
		Entry("not another check's", "", `{"type":"Bot"}`, "drill", "POST"),
	)

	It("cuts a long report at the end of a line", func() {
		write("report.md", strings.Repeat("- é\n", 30_000))
		Expect(post()).To(exitWith(exitPass))
		Expect(len(posted())).To(BeNumerically("~", 65_500, 36))
		Expect(posted()).To(ContainSubstring("- é\n\n... cut to fit"))
	})

	It("adds no second comment when it cannot list the first", func() {
		Expect(os.Remove("comments.json")).To(Succeed())
		Expect(post()).To(And(exitWith(exitNotMeasured), HaveField("Stderr", ContainSubstring("comments.json"))))
		Expect("call").NotTo(BeAnExistingFile())
	})

	It("names what it lacks", func() {
		Expect(post("--repo", "../x/y")).To(beRefused("OWNER/NAME"))
		Expect(post("--pr", "0")).To(beRefused("--pr"))
		GinkgoT().Setenv("PATH", "")
		Expect(post().Stderr).To(ContainSubstring("needs gh"))
	})
})
