package main

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/record"
)

// backend is a skill's real backend, on loopback. It remembers what it received.
type backend struct {
	*httptest.Server

	mu       sync.Mutex
	requests []received
}

type received struct {
	Header http.Header
	Body   string
}

// newBackend also writes a project file whose variable URL is the backend's address.
func newBackend(handler http.HandlerFunc) *backend {
	b := &backend{}
	b.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		b.mu.Lock()
		b.requests = append(b.requests, received{r.Header, string(body)})
		b.mu.Unlock()
		handler(w, r)
	}))
	DeferCleanup(b.Close)
	write("skilldrill.yaml", "environments:\n  test: {URL: '"+b.URL+"'}\n")
	return b
}

func (b *backend) received() []received {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.requests)
}

// writeManifest writes a skill; rest is the manifest after its name and description.
func writeManifest(name, rest string) {
	GinkgoHelper()
	write("skills/"+name+"/manifest.yaml", "name: "+name+"\ndescription: The "+name+" skill.\n"+rest+"\n")
}

func writeHTTPSkill(name, scope, rest string) {
	GinkgoHelper()
	writeManifest(name, "auth: {scope: "+scope+"}\nexecutor: {http: {url: '${vars.URL}/"+name+"', headers: {Authorization: '${secret.TOKEN}'}}}\n"+rest)
}

// storedTrials reads the latest record's trials with their traces.
func storedTrials() (trials []record.Trial) {
	GinkgoHelper()
	for line := range bytes.Lines([]byte(read(record.Store{Dir: record.StateDir}.Path(latestRecord().ID)))) {
		var entry struct{ Trial *record.Trial }
		if Expect(json.Unmarshal(line, &entry)).To(Succeed()); entry.Trial != nil {
			trials = append(trials, *entry.Trial)
		}
	}
	return trials
}

// textUnder joins the files below folders, each of which must exist.
func textUnder(folders ...string) (text string) {
	GinkgoHelper()
	for _, folder := range folders {
		Expect(fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				text += read(folder + "/" + path)
			}
			return err
		})).To(Succeed())
	}
	return text
}
