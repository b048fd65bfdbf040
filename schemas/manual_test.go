package schemas_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func manualPages() (pages []string) {
	for _, pattern := range []string{"../*.md", "../docs/*.md", "../docs/*/*.md", "../examples/*/README.md"} {
		pages = append(pages, must(filepath.Glob(pattern))...)
	}
	return pages
}

// proseOf returns a page without its blocks of code.
func proseOf(page string) string {
	return regexp.MustCompile("(?ms)^```.*?^```").ReplaceAllString(string(must(os.ReadFile(page))), "")
}

// anchorsOf spells a page's headings as GitHub does.
func anchorsOf(page string) (anchors []string) {
	dropped := regexp.MustCompile(`[^\pL\pN_ -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(proseOf(page), -1) {
		anchors = append(anchors, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}

// linksOf returns the targets of a page's relative links and images.
func linksOf(page string) (targets []string) {
	prose := regexp.MustCompile("`[^`\n]*`").ReplaceAllString(proseOf(page), "")
	for _, link := range regexp.MustCompile(`\]\(([^):]+)\)`).FindAllStringSubmatch(prose, -1) {
		targets = append(targets, link[1])
	}
	return targets
}

// productSource is the Go code, without its specs.
func productSource() string {
	var source strings.Builder
	for _, dir := range []string{"cmd", "engine", "faults", "golden", "harness", "internal", "reports", "skills"} {
		Expect(filepath.WalkDir("../"+dir, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				source.Write(must(os.ReadFile(path)))
			}
			return err
		})).To(Succeed())
	}
	return source.String()
}

var _ = Describe("The manual", func() {
	It("has no relative link or anchor that leads nowhere", func() {
		var broken []string
		for _, page := range manualPages() {
			for _, link := range linksOf(page) {
				file, anchor, _ := strings.Cut(link, "#")
				target := page
				if file != "" {
					target = filepath.Join(filepath.Dir(page), file)
				}
				if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchorsOf(target), anchor) {
					broken = append(broken, page+": "+link)
				}
			}
		}
		Expect(broken).To(BeEmpty())
	})

	It("has every page in the README's table", func() {
		listed := linksOf("../README.md")
		for _, page := range manualPages() {
			if link := strings.TrimPrefix(filepath.ToSlash(page), "../"); strings.HasPrefix(link, "docs/") {
				Expect(listed).To(ContainElement(link))
			}
		}
	})

	It("lists every key of the project file", func() {
		var listed []string
		for _, row := range regexp.MustCompile("(?m)^\\| (`[^|]*)").FindAllStringSubmatch(proseOf("../docs/project.md"), -1) {
			listed = append(listed, regexp.MustCompile(`\w+`).FindAllString(row[1], -1)...)
		}
		for _, definition := range []string{"project", "tasks", "drills", "lint", "release", "gates"} {
			keys := propertiesOf(definitionsOf("project"), definition)
			Expect(keys).NotTo(BeEmpty())
			for key := range keys {
				Expect(listed).To(ContainElement(key), "of %s", definition)
			}
		}
	})

	It("troubleshoots only messages that the product has", func() {
		source := productSource()
		rows := regexp.MustCompile("(?m)^\\| `([^`]*)`").FindAllStringSubmatch(proseOf("../docs/troubleshooting.md"), -1)
		Expect(rows).NotTo(BeEmpty())
		var unknown []string
		for _, row := range rows {
			for part := range strings.SplitSeq(row[1], "...") {
				if !strings.Contains(source, strings.TrimSpace(part)) {
					unknown = append(unknown, part)
				}
			}
		}
		Expect(unknown).To(BeEmpty())
	})
})
