package services_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v4"
)

type actionStep struct {
	ID, If, Run, Uses string
	Env, With         map[string]string
}

// job plays a runner's part for the action's shell steps, in a project of its own and with a fake gh.
type job struct {
	project
	checkout, temp string
	context, env   map[string]string // of expressions; of processes
	log            string
}

func newJob() *job {
	j := &job{checkout: addressOf("SKILLDRILL_TEST_CHECKOUT"), project: project(GinkgoT().TempDir()), temp: GinkgoT().TempDir()}
	path, err := binary()
	Expect(err).NotTo(HaveOccurred())
	j.context = map[string]string{"inputs.binary": path, "github.token": "made-up-token"}
	j.env = map[string]string{
		"PATH": j.temp + ":" + os.Getenv("PATH"), "HOME": os.Getenv("HOME"), "RUNNER_TEMP": j.temp, "RUNNER_OS": "Linux", "RUNNER_ARCH": "X64",
		"GITHUB_ACTIONS": "true", "GITHUB_ACTION_PATH": j.checkout, "GITHUB_WORKSPACE": string(j.project), "GITHUB_REPOSITORY": "shop/agent",
		"GITHUB_SERVER_URL": "https://github.com", "GITHUB_EVENT_NAME": "push", "GITHUB_ACTOR": "ann", "GITHUB_STEP_SUMMARY": filepath.Join(j.temp, "summary"),
	}
	Expect(os.WriteFile(filepath.Join(j.temp, "gh"), []byte(`#!/bin/sh
echo "$GH_HOST $GH_ENTERPRISE_TOKEN" >"$RUNNER_TEMP/asked"
case "$*" in
"api user") exit 1 ;;
*--paginate) echo '[]' ;;
release*) cp "$RELEASE"/* . ;;
*) cat >"$RUNNER_TEMP/comment"; echo '{}' ;;
esac`), 0o755)).To(Succeed())
	return j
}

func (j *job) pullRequestFrom(repository string) {
	j.env["GITHUB_EVENT_NAME"] = "pull_request"
	j.context["github.event.pull_request.number"], j.context["github.event.pull_request.head.repo.full_name"] = "7", repository
}

func (j *job) left(name string) string { return project(j.temp).read(name) }

// use runs the action with these inputs, and returns the exit code of the step that ended it.
func (j *job) use(with map[string]string) int {
	GinkgoHelper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct{ Steps []actionStep }
	}
	Expect(yaml.Unmarshal([]byte(project(j.checkout).read("action.yml")), &action)).To(Succeed())
	values := map[string]string{}
	evaluate := func(text string) string {
		return regexp.MustCompile(`\$\{\{ \S+ }}`).ReplaceAllStringFunc(text, func(name string) string { return values[strings.Trim(name, "${ }")] })
	}
	maps.Copy(values, j.context)
	for name, input := range action.Inputs {
		if _, given := values["inputs."+name]; !given {
			values["inputs."+name] = evaluate(input.Default)
		}
	}
	for name, value := range with {
		Expect(action.Inputs).To(HaveKey(name))
		values["inputs."+name] = value
	}
	for _, step := range action.Runs.Steps {
		Expect(step.Run).NotTo(ContainSubstring("${{"), "an input would become code")
		if step.Run == "" || step.If != "" && values[strings.TrimSuffix(step.If, " == 'true'")] != "true" {
			continue
		}
		project(j.temp).write("output", "")
		command := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		command.Dir, command.Env = string(j.project), []string{"GITHUB_OUTPUT=" + filepath.Join(j.temp, "output")}
		for name, value := range j.env {
			command.Env = append(command.Env, name+"="+value)
		}
		for name, value := range step.Env {
			command.Env = append(command.Env, name+"="+evaluate(value))
		}
		printed, _ := command.CombinedOutput()
		j.log += string(printed)
		GinkgoWriter.Printf("%s", printed)
		if code := command.ProcessState.ExitCode(); code != 0 {
			return code
		}
		for line := range strings.Lines(j.left("output")) {
			name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
			values["steps."+step.ID+".outputs."+name] = value
		}
	}
	return 0
}

// shell runs a script in a folder, and returns what it printed. It must succeed.
func shell(dir, script string, args ...string) string {
	GinkgoHelper()
	command := exec.Command("bash", append([]string{"-euo", "pipefail", "-c", script, "bash"}, args...)...)
	command.Dir, command.Env = dir, append(os.Environ(), "SKILLDRILL_GITHUB=off")
	printed, err := command.CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", printed)
	return string(printed)
}

var _ = Describe("The GitHub action", Label("ci"), func() {
	type with = map[string]string
	var j *job
	BeforeEach(func() {
		j = newJob()
		shell(string(j.project), `"$1" init`, j.context["inputs.binary"])
	})

	It("passes a sound project, with a summary and no comment outside a pull request", func() {
		Expect(j.use(nil)).To(BeZero())
		Expect(j.left("summary")).To(HavePrefix("## PASS"))
		Expect(filepath.Join(j.temp, "comment")).NotTo(BeAnExistingFile())
	})

	It("builds itself where its ref is no release", func() {
		j.context["inputs.binary"], j.context["github.action_ref"] = "", "feature/x"
		Expect(j.use(nil)).To(BeZero())
		Expect(j.left("summary")).To(HavePrefix("## PASS"))
	})

	It("comments before it fails, also on bad input", func() {
		j.pullRequestFrom("shop/agent")
		j.write("golden/orders.yaml", "cases: [{input: Tell me a joke, expect: order-lookup}]")
		Expect(j.use(nil)).To(Equal(1))
		Expect(j.left("comment")).To(ContainSubstring("## FAIL"))
		Expect(j.log).To(ContainSubstring("::error file=golden/orders.yaml,line=1,"))
		j.write("golden/orders.yaml", "{")
		Expect(j.use(nil)).To(Equal(2))
		Expect(j.left("comment")).To(ContainSubstring("## ERROR"))
	})

	It("comments on the job's own server", func() {
		j.pullRequestFrom("shop/agent")
		j.env["GITHUB_SERVER_URL"] = "https://git.shop.example"
		Expect(j.use(nil)).To(BeZero())
		Expect(j.left("asked")).To(Equal("git.shop.example made-up-token\n"))
	})

	It("only warns when it may not comment", func() {
		j.pullRequestFrom("shop/agent")
		project(j.temp).write("gh", "#!/bin/sh\nexit 1")
		Expect(j.use(nil)).To(BeZero())
		Expect(j.log).To(ContainSubstring("::warning title=skilldrill::no comment"))
	})

	It("groups quoted words, and expands nothing", func() {
		Expect(j.use(with{"args": "--tag \"$(touch made) *\"\n--repeat 2"})).To(Equal(2))
		Expect(j.log).To(ContainSubstring("$(touch made) *"))
		Expect(filepath.Join(string(j.project), "made")).NotTo(BeAnExistingFile())
		Expect(j.use(with{"args": `--tag "open`})).To(Equal(2))
		Expect(j.log).To(ContainSubstring("unmatched quote"))
	})

	Describe("on a project with a hosted model and no key", func() {
		BeforeEach(func() {
			j.write("skilldrill.yaml", "models: {hosted: {model: m, api_key_env: KEY, base_url: 'http://127.0.0.1:1/v1'}}")
		})

		It("fails the repository's own pull request, whose key is missing by mistake", func() {
			j.pullRequestFrom("shop/agent")
			Expect(j.use(nil)).To(Equal(2))
		})

		It("refuses a fork under an event that has secrets", func() {
			j.pullRequestFrom("stranger/agent")
			j.env["GITHUB_EVENT_NAME"] = "pull_request_target"
			Expect(j.use(with{"no-model": "false"})).To(Equal(2))
			Expect(j.log).To(ContainSubstring("use the pull_request event"))
		})
	})

	Describe("in the workflows that init writes, which pass actionlint,", func() {
		initCI := func(before string) {
			shell(string(j.project), before+`; "$1" init --ci all; "$3" .github/workflows/*`, j.context["inputs.binary"], j.checkout, addressOf("SKILLDRILL_TEST_ACTIONLINT"))
		}

		It("checks drift", func() {
			initCI(`"$1" run --save-baseline baseline.json; echo 'baseline: baseline.json' >>skilldrill.yaml`)
			Expect(j.play("drift")).To(Equal([]int{0}))
		})

		It("gates a release on its evidence, and promotes nothing", func() {
			initCI(`echo 'release: {model: builtin}' >>skilldrill.yaml`)
			Expect(j.play("release")).To(Equal([]int{0, 0, 1}))
			Expect(j.left("summary")).To(ContainSubstring("promotion refused"))
			j.write("skilldrill.yaml", "release: {model: builtin, min_trials: 2}")
			Expect(j.play("release")).To(Equal([]int{0, 0, 0}))
			Expect(j.left("summary")).To(ContainSubstring("the evidence allows it"))
			Expect(filepath.Glob(filepath.Join(string(j.project), ".releases", "*.json"))).To(BeEmpty())
		})

		It("drills", func() {
			// The programs import each other by this name. If they did not build, the drills would be inconclusive.
			initCI(`rm -r ./*; cp -R "$2/examples/ops/." "$2/go.mod" "$2/go.sum" .
				go mod edit -module github.com/skilldrill/skilldrill/examples/ops`)
			Expect(j.play("drill")).To(Equal([]int{0}))
			Expect(j.read(".github/workflows/skilldrill-release.yml")).To(ContainSubstring("command: drill"))
		})
	})
})

// play returns the exit code of each use of the action in a written workflow.
func (j *job) play(use string) (codes []int) {
	GinkgoHelper()
	var workflow struct {
		Jobs map[string]struct{ Steps []actionStep }
	}
	Expect(yaml.Unmarshal([]byte(j.read(".github/workflows/skilldrill-"+use+".yml")), &workflow)).To(Succeed())
	for _, only := range workflow.Jobs {
		for _, step := range only.Steps {
			if strings.Contains(step.Uses, "/skilldrill@") {
				codes = append(codes, j.use(step.With))
			}
		}
	}
	return codes
}
