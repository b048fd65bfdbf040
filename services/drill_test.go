package services_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
)

type drillResult struct {
	ID, Status, Kind, Ending string
}

// Serial, since a spec beside it would see its containers as leftovers.
var _ = Describe("drills in containers", Label("docker"), Serial, func() {
	const examples = "../examples/ops/skilldrill.yaml"
	var engine string
	BeforeEach(func() { engine = addressOf("SKILLDRILL_TEST_DOCKER_HOST") })

	docker := func(ctx context.Context, args ...string) string {
		GinkgoHelper()
		out, err := exec.CommandContext(ctx, "docker", append([]string{"-H", engine}, args...)...).CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), string(out))
		return strings.TrimSpace(string(out))
	}
	start := func(flags ...string) *gexec.Session {
		GinkgoHelper()
		path, err := binary()
		Expect(err).NotTo(HaveOccurred())
		command := exec.Command(path, append([]string{"drill", "--format", "json"}, flags...)...)
		command.Env = append(os.Environ(), "DOCKER_HOST="+engine)
		session, err := gexec.Start(command, nil, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { session.Interrupt().Wait(time.Minute) })
		return session
	}
	// drill returns each drill's verdict and the state that it ended in, apart for those that only a container has.
	drill := func(code int, flags ...string) (common, stopped map[string]string) {
		GinkgoHelper()
		session := start(flags...).Wait(15 * time.Minute)
		var report struct {
			Drills struct{ Results []drillResult }
		}
		Expect(json.Unmarshal(session.Out.Contents(), &report)).To(Succeed())
		common, stopped = map[string]string{}, map[string]string{}
		for _, result := range report.Drills.Results {
			ending, _, _ := strings.Cut(result.Ending, " (")
			if result.Kind == "kill" || result.Kind == "pause" || result.Kind == "restart" {
				stopped[result.ID] = result.Status + " " + ending
			} else {
				common[result.ID] = result.Status + " " + ending
			}
		}
		Expect(session.ExitCode()).To(Equal(code), "%v %v", common, stopped)
		return common, stopped
	}

	It("gives the examples the same verdicts as in process, adds its own faults, and leaves nothing", func(ctx SpecContext) {
		inProcess, none := drill(0, "--config", examples)
		contained, stopped := drill(0, "--config", examples, "--containers")
		Expect(len(inProcess)).To(BeNumerically(">", 500))
		Expect(contained).To(Equal(inProcess))
		Expect(none).To(BeEmpty())
		Expect(stopped).To(HaveKeyWithValue("daily_sales_broadcast:fetch:kill:once", "pass FAILED at step fetch"))
		Expect(stopped).To(HaveKeyWithValue("daily_sales_broadcast:fetch:restart:once", "pass DONE"))
		Expect(stopped).To(HaveKeyWithValue("daily_sales_broadcast:push:pause:once", "pass HUMAN_APPROVAL at step push"))
		Expect(docker(ctx, "ps", "-aq") + docker(ctx, "images", "-aq")).To(BeEmpty())
	})

	It("removes its containers on Ctrl-C", func(ctx SpecContext) {
		session := start("--config", examples, "--containers")
		Eventually(func() string { return docker(ctx, "ps", "-q") }, 5*time.Minute, 200*time.Millisecond).ShouldNot(BeEmpty())
		Eventually(session.Interrupt(), 2*time.Minute).Should(gexec.Exit(130))
		Expect(docker(ctx, "ps", "-aq") + docker(ctx, "images", "-aq")).To(BeEmpty())
	})

	It("puts a project's own image behind the proxy, and catches the write that a pause doubles", func(ctx SpecContext) {
		const image = "skilldrill-spec/orders"
		static, err := gexec.BuildWithEnvironment("github.com/skilldrill/skilldrill/cmd/skilldrill", []string{"CGO_ENABLED=0"}, "-trimpath")
		Expect(err).NotTo(HaveOccurred())
		own := project(filepath.Dir(static))
		own.write("backend.yaml", "routes: [{method: POST, path: /orders, replies: [{json: {from: the image}}]}]")
		own.write("skills.yaml", `skills:
  - name: order
    description: Places an order.
    output_schema: {type: object, required: [from], properties: {from: {enum: [a stub, the image]}}}
    auth: {scope: write}
    runtime: {retry_policy: safe_retry}
    executor: {http: {url: "https://shop.example.com/orders"}}`)
		own.write("cases.yaml", "skill: order\ncases: [{id: slow, faults: {order: latency}, expect: {output: {from: the image}}}]")
		own.write("skilldrill.yaml", "drills: {backends: [{image: "+image+", port: 9000, skills: [order], command: [stub, --listen, '0.0.0.0:9000', --stubs, /backend.yaml]}]}")
		archive := filepath.Join(GinkgoT().TempDir(), "image.tar")
		Expect(exec.CommandContext(ctx, "tar", "-cf", archive, "-C", string(own), "skilldrill", "backend.yaml").Run()).To(Succeed())
		docker(ctx, "import", "--change", `ENTRYPOINT ["/skilldrill"]`, archive, image)
		DeferCleanup(func(ctx SpecContext) { docker(ctx, "rmi", image) })

		common, stopped := drill(1, "--config", string(own), "--containers", "--image", image, "--fault", "pause", "--fault", "latency")
		Expect(common).To(HaveKeyWithValue("order:slow", "pass DONE"))
		Expect(stopped).To(HaveKeyWithValue("order:order:pause:once", "fail DONE"))
	})
})
