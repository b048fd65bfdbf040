package hosts_test

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

const madeUpKey = "made-up-upstream-key"

// project is a folder of skills and cases, with the temporary folder of its runs.
type project struct {
	dir, temporary string
	alsoOnPath     string // a folder of programs beside the hosts
}

func newProject() project {
	p := project{dir: GinkgoT().TempDir(), temporary: GinkgoT().TempDir()}
	p.write("skilldrill.yaml", "skills: [skills]\ncases: [cases.yaml]")
	p.writeSkill("skills/refund")
	p.writeSkill("skills/weather")
	p.write("skills/refund/notes.md", "Notes on refunds")
	return p
}

func (p project) write(path, text string) {
	path = filepath.Join(p.dir, path)
	Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
}

func (p project) writeSkill(folder string) {
	name := filepath.Base(folder)
	p.write(folder+"/SKILL.md", "---\nname: "+name+"\ndescription: Use for all about "+name+".\n---\nSteps of "+name+"\n")
}

// caseTag finds the word by which a scripted model knows a case. Each input holds one, such as tagged-right.
var caseTag = regexp.MustCompile(`tagged-([a-z]+)\b`)

type script func(tag string, request modelstub.Request) modelstub.Reply

// serve starts the scripted model, which files each request under its case's tag.
func (s script) serve(requests map[string][]modelstub.Request) *httptest.Server {
	var mu sync.Mutex
	return httptest.NewServer(modelstub.Model(func(request modelstub.Request) modelstub.Reply {
		tag := strings.TrimPrefix(string(caseTag.Find(request.Body)), "tagged-")
		mu.Lock()
		requests[tag] = append(requests[tag], request)
		mu.Unlock()
		return s(tag, request)
	}))
}

type trial struct {
	Outcome, Served, Error string
	Fired                  []string
}

type outcome struct {
	exitCode  int
	printed   string
	trials    []trial                        // in the order in which they ended
	requests  map[string][]modelstub.Request // by tag
	cpu, took time.Duration
}

// run asks each case once, and checks that the run leaves nothing behind.
func (p project) run(ctx context.Context, target string, answer script, flags ...string) outcome {
	GinkgoHelper()
	result := outcome{requests: map[string][]modelstub.Request{}}
	model := answer.serve(result.requests)
	defer model.Close()

	command := exec.CommandContext(ctx, binary, append([]string{
		"run", "--out", "out", "--model", target, "--base-url", model.URL + "/v1", "--api-key-env", "KEY", "--repeat", "1",
		"--timeout", "2m", // a busy machine may take long to start a host
	}, flags...)...)
	command.Dir = p.dir
	command.Env = []string{"PATH=" + strings.TrimSuffix(programs+":"+p.alsoOnPath, ":"), "HOME=" + GinkgoT().TempDir(), "TMPDIR=" + p.temporary, "KEY=" + madeUpKey}
	began := time.Now()
	printed, _ := command.CombinedOutput() // the exit code is part of the outcome
	GinkgoWriter.Println(string(printed))
	result.exitCode, result.printed, result.took = command.ProcessState.ExitCode(), string(printed), time.Since(began)
	result.cpu = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	result.trials = p.trials()

	Eventually(p.processes).Should(BeEmpty())
	Expect(filepath.Glob(filepath.Join(p.temporary, "skilldrill-*"))).To(BeEmpty())
	return result
}

func (p project) trials() (trials []trial) {
	GinkgoHelper()
	record, err := os.ReadFile(filepath.Join(p.dir, "out", "record.jsonl"))
	Expect(err).NotTo(HaveOccurred())
	for line := range bytes.Lines(record) {
		var entry struct{ Trial *trial }
		Expect(json.Unmarshal(line, &entry)).To(Succeed())
		if entry.Trial != nil {
			trials = append(trials, *entry.Trial)
		}
	}
	return trials
}

// processes lists those that stand in one of the project's workspaces.
func (p project) processes() (found []string) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if folder, _ := os.Readlink(link); strings.HasPrefix(folder, p.temporary) {
			found = append(found, link)
		}
	}
	return found
}

func (o outcome) body(tag string, turn int) string {
	GinkgoHelper()
	Expect(len(o.requests[tag])).To(BeNumerically(">", turn), "requests of tagged-"+tag)
	return string(o.requests[tag][turn].Body)
}
