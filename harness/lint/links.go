package lint

import (
	"bytes"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/skills"
)

func linkRules() []Rule {
	return []Rule{{
		ID: "missing-link", Severity: Warning, check: eachMarkdown(checkLinks),
		Finds: "A link in a SKILL.md body to a file that does not exist",
		Fix:   "correct the path, which starts at the skill's folder, or add the file",
	}}
}

var (
	inlineLink = lazy.Regexp(`\[[^\]]*\]\(\s*(<[^>]*>|(?:[^\s()]|\([^\s()]*\))+)(?:\s+["'][^)]*)?\s*\)`)
	// A definition holds nothing but its target and a title, which keeps "[Note]: some words" out.
	linkDefinition = lazy.Regexp(`^\s*\[[^\]^]+\]:\s*(<[^>]*>|\S+)(?:\s+["'(].*)?\s*$`)
	codeSpan       = lazy.Regexp("``.*?``|`[^`]*`")
	// ownFile is a path in code that lies in one of the folders that the specification gives a skill.
	ownFile = lazy.Regexp("^`(?:\\./)?((?:references|scripts|assets)/[\\w./-]+\\.\\w+)`$")
)

// checkLinks gives each skill one finding, at its first broken link.
func checkLinks(skill *skills.Skill, front skills.Written, r report) {
	dir, at := filepath.Dir(front.BodyAt.Path), front.BodyAt
	var missing []string
	for _, link := range linksIn(front.Body) {
		// A path in code may be one in the user's project, unless the skill has that folder itself.
		folder, _, _ := strings.Cut(link.path, "/")
		if link.inCode && isMissing(dir, folder) || slices.Contains(missing, link.path) || !isMissing(dir, link.path) {
			continue
		}
		if len(missing) == 0 {
			at.Line += link.line
		}
		missing = append(missing, link.path)
	}
	if len(missing) > 0 {
		r.skill(skill, at, "%s links to %s: %s",
			skill.Name, phrase.Plural(len(missing), "missing file"), phrase.List(missing, 3))
	}
}

// isMissing lets the system resolve "..", which leads elsewhere from a folder that is a link.
func isMissing(dir, path string) bool {
	_, err := os.Stat(dir + string(filepath.Separator) + filepath.FromSlash(path))
	return errors.Is(err, fs.ErrNotExist)
}

type link struct {
	path   string
	line   int // from 0
	inCode bool
}

// linksIn finds the links to local files. Those in code blocks and comments are examples, and are left out.
func linksIn(body []byte) (links []link) {
	number := -1
	var closer []byte // of the code block or comment that is open
	for line := range bytes.Lines(body) {
		number++
		text := bytes.TrimLeft(line, " \t>")
		switch opened := fenceOf(text); {
		case string(closer) == "-->":
			if bytes.Contains(text, closer) {
				closer = nil
			}
		case closer != nil:
			if bytes.HasPrefix(opened, closer) && len(bytes.TrimSpace(text)) == len(opened) {
				closer = nil
			}
		case opened != nil:
			closer = opened
		case bytes.HasPrefix(text, []byte("<!--")):
			if !bytes.Contains(text, []byte("-->")) {
				closer = []byte("-->")
			}
		default:
			links = append(links, linksOnLine(string(text), number)...)
		}
	}
	return links
}

// fenceOf returns the run of backticks or tildes with which a line starts or ends a code block, or nil.
func fenceOf(line []byte) []byte {
	line = bytes.TrimLeft(line, "-*0123456789. ") // it may start an item of a list
	for _, mark := range []string{"`", "~"} {
		rest := bytes.TrimLeft(line, mark)
		if length := len(line) - len(rest); length >= 3 && !bytes.Contains(rest, []byte("`")) {
			return line[:length]
		}
	}
	return nil
}

func linksOnLine(line string, number int) (links []link) {
	if !containsAny(line, "](", "]:", "references/", "scripts/", "assets/") {
		return nil
	}
	isExample := containsAny(strings.ToLower(line), "example", "e.g.", "such as")
	line = codeSpan().ReplaceAllStringFunc(line, func(span string) string {
		if match := ownFile().FindStringSubmatch(span); match != nil && !isExample {
			links = append(links, link{path: match[1], line: number, inCode: true})
		}
		return ""
	})
	definitions := linkDefinition().FindAllStringSubmatch(line, 1)
	for _, match := range slices.Concat(inlineLink().FindAllStringSubmatch(line, -1), definitions) {
		if path := localPathOf(match[1]); path != "" {
			links = append(links, link{path: path, line: number})
		}
	}
	return links
}

// localPathOf returns "" for an address, an anchor, or a placeholder such as (url) or ({path}).
func localPathOf(target string) string {
	if strings.HasPrefix(target, "<") {
		target = strings.Trim(target, "<>")
	}
	address, err := url.Parse(target)
	if err != nil || address.Scheme != "" || address.Host != "" {
		return ""
	}
	path := address.Path
	isPlaceholder := strings.ContainsAny(path, "{}<>$*[]…") || !strings.ContainsAny(path, "./") ||
		containsAny(path, "...", "path/to/")
	if isPlaceholder || strings.HasPrefix(path, "/") || strings.HasPrefix(path, "~") || strings.HasPrefix(path, "www.") {
		return ""
	}
	return path
}
