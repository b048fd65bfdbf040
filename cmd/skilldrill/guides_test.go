package main

import (
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// follow does what a guide says. A block under a line "`PATH`:" is a file, one of sh holds commands,
// and one of text holds parts of what the last command printed. One of console needs a coding host, and is not run.
func (w *workspace) follow(guide string) {
	var last outcome
	blocks := regexp.MustCompile("(?ms)^(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?)^```").FindAllStringSubmatch(strings.ReplaceAll(guide, "\r\n", "\n"), -1)
	Expect(blocks).NotTo(BeEmpty())
	for _, block := range blocks {
		path, language, text := block[1], block[2], block[3]
		if path != "" {
			write(path, text)
			continue
		}
		if language == "console" {
			continue
		}
		Expect(language).To(BeElementOf("sh", "text"), "a file needs its path above it:\n%s", text)
		for line := range strings.Lines(text) {
			if language == "sh" {
				last = w.enter(line)
			} else {
				Expect(last.Stdout).To(contain(strings.Split(strings.TrimSpace(line), "...")...), "%s", last.Stdout)
			}
		}
	}
}

// enter runs one line, which must pass unless its comment is "exits N".
func (w *workspace) enter(line string) outcome {
	By(line)
	command, comment, _ := strings.Cut(line, " # ")
	reader := csv.NewReader(strings.NewReader(strings.TrimSpace(command)))
	reader.Comma = ' '
	words, err := reader.Read()
	Expect(err).NotTo(HaveOccurred())
	if words[0] == "git" {
		author := []string{"-c", "user.name=Ann", "-c", "user.email=ann@example.com"}
		printed, err := exec.Command("git", append(author, words[1:]...)...).CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", printed)
		return outcome{}
	}
	Expect(words[0]).To(Equal("skilldrill"))
	if _, missing := exec.LookPath("python3"); missing != nil && strings.Contains(command, "python3") {
		Skip("needs python3")
	}
	code := exitPass
	if number, stated := strings.CutPrefix(strings.TrimSpace(comment), "exits "); stated {
		code, err = strconv.Atoi(number)
		Expect(err).NotTo(HaveOccurred())
	}
	got := w.skilldrill(words[1:]...)
	Expect(got).To(exitWith(code), line)
	return got
}

// orderClerk routes the cases that init writes, and drafts more.
func orderClerk(request modelstub.Request) modelstub.Reply {
	switch {
	case strings.Contains(request.Input, "JSON list"):
		return inventive(request)
	case regexp.MustCompile("sales|revenue").MatchString(request.Input):
		return calling("order-summary")
	case regexp.MustCompile("order|parcel").MatchString(request.Input):
		return calling("order-lookup")
	}
	return modelstub.Reply{Text: "No tool is needed."}
}

var _ = Describe("A guide of the manual", func() {
	guides, _ := filepath.Glob("../../docs/guides/*.md")
	for _, path := range guides {
		It("works as written in an empty folder: "+filepath.Base(path), func() {
			guide := read(path)
			w := newWorkspace()
			w.env["OPENAI_BASE_URL"], w.env["OPENAI_API_KEY"] = serve(orderClerk).url, "for-the-stub"
			w.follow(guide)
		})
	}

	It("exists for each of the six uses", func() { Expect(guides).To(HaveLen(6)) })
})

var _ = Describe("The skill that teaches an agent to use skilldrill", func() {
	var w *workspace
	BeforeEach(func() {
		root, err := filepath.Abs(filepath.Join("..", ".."))
		Expect(err).NotTo(HaveOccurred())
		w = newWorkspace()
		for _, folder := range []string{"skills/skilldrill", ".ci/skill"} {
			Expect(os.CopyFS(folder, os.DirFS(filepath.Join(root, folder)))).To(Succeed())
		}
	})

	It("passes lint and its own cases, which would notice an emptied description", func() {
		const config = "--config=.ci/skill/skilldrill.yaml"
		Expect(w.skilldrill("lint", config)).To(exitWith(exitPass))
		Expect(w.skilldrill("run", config)).To(exitWith(exitPass))
		report := w.skilldrill("strength", config, "--format", "json").Stdout
		Expect(report).To(MatchRegexp(`"empty_description",\s*"caught": ?true`))
	})

	It("names only verbs and flags that exist", func() {
		text := read("skills/skilldrill/SKILL.md")
		commands := regexp.MustCompile("(?m)(?:^|`)skilldrill ([a-z]+)([^`\n]*)").FindAllStringSubmatch(text, -1)
		Expect(commands).NotTo(BeEmpty())
		for _, command := range commands {
			help := w.skilldrill(command[1], "--help").Stdout
			Expect(help).To(ContainSubstring("skilldrill " + command[1]))
			for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(command[2], -1) {
				Expect(help).To(ContainSubstring(flag))
			}
		}
	})
})
