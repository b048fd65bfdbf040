// Package dashboard draws the HTML pages: the report in one file, and what `serve` shows. One set of
// templates draws both, and no page loads anything.
package dashboard

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode"
)

//go:embed templates assets
var files embed.FS

// Page is the frame around a view.
type Page struct {
	Title string
	// Nav is nil in a file, which can link to nothing else.
	Nav     []Link
	SignOut bool
	View    View
}

// View is the body of a page. Each is drawn by the template that it names.
type View interface{ template() string }

// Link leads to another page.
type Link struct {
	Text, URL string
	Current   bool
}

type parts struct {
	templates     *template.Template
	style, script string
}

// compiled is made on first use, so that verbs which draw no HTML do not pay for it.
var compiled = sync.OnceValue(func() (k parts) {
	k.templates = template.Must(template.New("").Funcs(functions()).ParseFS(files, "templates/*.html"))
	k.style, k.script = asset("page.css", "charts.css", "tasks.css"), asset("page.js", "cases.js")
	return k
})

// asset drops carriage returns, as a browser does before it checks the hash.
func asset(names ...string) string {
	var all []byte
	for _, name := range names {
		text, _ := files.ReadFile("assets/" + name) // embedded
		all = append(all, text...)
	}
	return strings.ReplaceAll(string(all), "\r", "")
}

// Policy is the Content-Security-Policy of every page: its own style and script, and nothing else.
func Policy() string {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; style-src " + hash(compiled().style) + "; script-src " + hash(compiled().script) +
		"; img-src data:; base-uri 'none'; form-action 'self'; require-trusted-types-for 'script'; trusted-types timeline"
}

// Write draws a page whole, or writes nothing.
func Write(w io.Writer, page Page) error {
	var body pieces
	if err := compiled().templates.ExecuteTemplate(&body, page.View.template(), page.View); err != nil {
		return err
	}
	const gap = "<!--body-->" // the body may be megabytes, which the template would copy twice
	frame, err := render("page", struct {
		Page
		Body   template.HTML
		Style  template.CSS
		Script template.JS
		Policy string
	}{page, gap, template.CSS(compiled().style), template.JS(compiled().script), Policy()})
	if err != nil {
		return err
	}
	before, after, _ := strings.Cut(frame, gap)
	out := bufio.NewWriter(w)
	for _, text := range slices.Concat([]template.HTML{template.HTML(before)}, body.list, []template.HTML{template.HTML(after)}) {
		_, _ = out.WriteString(strings.Map(visible, string(text))) // Flush reports it
	}
	return out.Flush()
}

func render(name string, data any) (string, error) {
	var out strings.Builder
	err := compiled().templates.ExecuteTemplate(&out, name, data)
	return out.String(), err
}

// visible replaces what would reorder the text around it, or drive a terminal that the page is printed to.
func visible(r rune) rune {
	if unicode.IsControl(r) && !strings.ContainsRune("\n\r\t", r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r) {
		return unicode.ReplacementChar
	}
	return r
}
