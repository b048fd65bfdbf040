package services_test

import (
	"context"
	"debug/elf"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
)

// front is a program that has put a container behind a fault proxy.
type front struct {
	*gexec.Session
	url string
}

type containerEntry struct {
	Fault           string
	Reached, Landed bool
	HungUp          bool `json:"hung_up"`
}

func (f front) order(patience time.Duration) (string, error) {
	response, err := (&http.Client{Timeout: patience}).Post(f.url+"/orders", "application/json", strings.NewReader(`{"item":"tea"}`))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func (f front) interrupt() []containerEntry {
	GinkgoHelper()
	Eventually(f.Interrupt(), time.Minute).Should(gexec.Exit(0))
	_, text, _ := strings.Cut(string(f.Out.Contents()), "\n")
	var ledger struct{ Entries []containerEntry }
	Expect(json.Unmarshal([]byte(text), &ledger)).To(Succeed())
	return ledger.Entries
}

var _ = Describe("a backend in a container", Label("docker"), Ordered, ContinueOnFailure, func() {
	const (
		source = "../faults/container/testdata/host"
		routes = "routes: [{method: POST, path: /orders, effect: true, replies: [{json: {ordered: '${body.item}'}}]}]\n"
		served = `{"ordered":"tea"}`
	)
	var engine, host string
	BeforeAll(func() {
		engine = addressOf("SKILLDRILL_TEST_DOCKER_HOST")
		var err error
		host, err = gexec.BuildWithEnvironment(source, []string{"CGO_ENABLED=1"})
		Expect(err).NotTo(HaveOccurred())
	})

	docker := func(ctx context.Context, args ...string) string {
		GinkgoHelper()
		out, err := exec.CommandContext(ctx, "docker", append([]string{"-H", engine}, args...)...).CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), string(out))
		return strings.TrimSpace(string(out))
	}
	leftovers := func(ctx context.Context) string {
		return docker(ctx, "ps", "-aq") + docker(ctx, "images", "-aq")
	}
	launch := func(faults string, env []string, flags ...string) *gexec.Session {
		GinkgoHelper()
		file := filepath.Join(GinkgoT().TempDir(), "stubs.yaml")
		Expect(os.WriteFile(file, []byte(routes+"faults: ["+faults+"]"), 0o600)).To(Succeed())
		command := exec.Command(host, append([]string{"front", "--stubs", file}, flags...)...)
		command.Env = append([]string{"DOCKER_HOST=" + engine, "HOME=" + filepath.Dir(file), "PATH=" + os.Getenv("PATH")}, env...)
		session, err := gexec.Start(command, GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { session.Interrupt().Wait(time.Minute) })
		return session
	}
	start := func(faults string, env []string, flags ...string) front {
		GinkgoHelper()
		session := launch(faults, env, flags...)
		Eventually(session, time.Minute).Should(gbytes.Say(`http://.*\n`))
		return front{Session: session, url: strings.TrimSpace(string(session.Out.Contents()))}
	}

	It("serves the stubs from a dynamically linked binary, on loopback only, and leaves nothing after Ctrl-C", func(ctx context.Context) {
		program, err := elf.Open(host)
		Expect(err).NotTo(HaveOccurred())
		defer program.Close()
		Expect(program.ImportedLibraries()).NotTo(BeEmpty())

		backend := start("", nil)
		Expect(backend.order(time.Minute)).To(Equal(served))
		Expect(docker(ctx, "inspect", "--format", "{{json .HostConfig.PortBindings}}", docker(ctx, "ps", "-q"))).
			To(MatchJSON(`{"8080/tcp":[{"HostIp":"127.0.0.1","HostPort":"0"}]}`))
		Expect(backend.interrupt()).To(Equal([]containerEntry{{Reached: true, Landed: true}}))
		Expect(backend.Err.Contents()).To(BeEmpty())
		Expect(leftovers(ctx)).To(BeEmpty())
	})

	It("drops every connection once killed", func(ctx context.Context) {
		backend := start("'kill:calls=2'", nil)
		Expect(backend.order(time.Minute)).To(Equal(served))
		Expect(backend.order(time.Minute)).Error().To(MatchError(io.EOF))
		Expect(docker(ctx, "ps", "-a", "--format", "{{.Status}}")).To(HavePrefix("Exited (137)"))
		Expect(backend.order(time.Minute)).Error().To(MatchError(io.EOF))
		Expect(backend.interrupt()[1:]).To(Equal([]containerEntry{{Fault: "kill"}, {}}))
	})

	It("hangs while paused, and lands the write after its client has left", func() {
		backend := start("pause", nil)
		Expect(backend.order(2 * time.Second)).Error().To(MatchError(context.DeadlineExceeded))
		Expect(backend.interrupt()).To(Equal([]containerEntry{{Fault: "pause", Reached: true, Landed: true, HungUp: true}}))
	})

	It("is followed to its new port after a restart", func(ctx context.Context) {
		backend := start("restart", nil)
		startedAt := func() string {
			return docker(ctx, "inspect", "--format", "{{.State.StartedAt}}", docker(ctx, "ps", "-q"))
		}
		before := startedAt()
		Expect(backend.order(time.Minute)).Error().To(MatchError(io.EOF))
		Expect(backend.order(time.Minute)).To(Equal(served))
		Expect(startedAt()).NotTo(Equal(before))
	})

	It("is removed after kill -9, even while paused", func(ctx context.Context) {
		backend := start("", nil)
		docker(ctx, "pause", docker(ctx, "ps", "-q"))
		backend.Kill()
		Eventually(ctx, leftovers).WithTimeout(time.Minute).WithPolling(200 * time.Millisecond).Should(BeEmpty())
	})

	It("is removed by the next run if no watchdog could be started, while a living run's is not", func(ctx context.Context) {
		killed, living := start("", []string{"PATH="}), start("", nil)
		Eventually(killed.Kill(), time.Minute).Should(gexec.Exit())
		Expect(strings.Fields(docker(ctx, "ps", "-q"))).To(HaveLen(2))
		start("", nil).interrupt()
		Expect(living.order(time.Minute)).To(Equal(served))
		living.interrupt()
		Expect(leftovers(ctx)).To(BeEmpty())
	})

	It("may be the project's own image, which is kept, and whose last words explain a failed start", func(ctx context.Context) {
		const image = "own-backend"
		root := GinkgoT().TempDir()
		build := exec.CommandContext(ctx, "go", "build", "-o", filepath.Join(root, "host"), source)
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		Expect(build.CombinedOutput()).To(BeEmpty())
		Expect(os.WriteFile(filepath.Join(root, "own.yaml"), []byte(strings.Replace(routes, "ordered", "own", 1)), 0o600)).To(Succeed())
		archive := filepath.Join(GinkgoT().TempDir(), "root.tar")
		Expect(exec.CommandContext(ctx, "tar", "-C", root, "-cf", archive, ".").Run()).To(Succeed())
		docker(ctx, "import", archive, image)
		DeferCleanup(func(ctx context.Context) { docker(ctx, "rmi", image) })

		backend := start("", nil, "--own-image", image, "/host", "stub", "--listen", ":9000", "--stubs", "/own.yaml")
		Expect(backend.order(time.Minute)).To(Equal(`{"own":"tea"}`))
		backend.interrupt()

		broken := launch("", nil, "--own-image", image, "/host", "stub", "--stubs", "/absent.yaml")
		Eventually(broken, time.Minute).Should(gexec.Exit(3))
		Expect(broken.Err).To(gbytes.Say(`exited with code 3: .*absent\.yaml`))
		Expect(docker(ctx, "ps", "-aq")).To(BeEmpty())
		Expect(docker(ctx, "images", "-q", image)).NotTo(BeEmpty())
	})

	It("says how to get a Linux binary when it has none", func() {
		refused := launch("", nil, "--binary", "container_test.go")
		Eventually(refused, time.Minute).Should(gexec.Exit(3))
		Expect(refused.Err).To(gbytes.Say("not a Linux program.*GOOS=linux GOARCH="))
	})
})
