// Package sdks_test runs the programs of examples/agents, on their makers' real SDKs, against a scripted model.
// Its specs skip unless `make sdks` has installed the SDKs and cut off the network.
package sdks_test

import (
	"encoding/json"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

const key = "a-made-up-key-0123"

var binary string

func TestSDKs(t *testing.T) {
	if os.Getenv("SKILLDRILL_TEST_SDKS") == "" && os.Getenv("SKILLDRILL_TEST_NO_SKIPS") == "" {
		t.Skip("SKILLDRILL_TEST_SDKS is not set; `make sdks` installs the SDKs")
	}
	RegisterFailHandler(Fail)
	RunSpecs(t, "sdks")
}

var _ = BeforeSuite(func() {
	Expect(net.Interfaces()).To(HaveEach(HaveField("Name", "lo")), "these specs run only under .ci/offline")
	Expect(os.Getenv("SKILLDRILL_TEST_SDKS")).To(BeADirectory())
	var err error
	binary, err = gexec.Build("github.com/skilldrill/skilldrill/cmd/skilldrill")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(gexec.CleanupBuildArtifacts)
})

type trial struct {
	Outcome, Error string
	Fired          []string
	Tokens         struct{ Input int }
}

// run runs one of the example's cases, and returns its trial and the requests that reached the model.
func run(command, id string, model modelstub.Model) (trial, []modelstub.Request) {
	dir, asked := GinkgoT().TempDir(), make(chan modelstub.Request, 100)
	Expect(os.CopyFS(dir, os.DirFS("../../examples/agents"))).To(Succeed())
	server := httptest.NewServer(modelstub.Model(func(request modelstub.Request) modelstub.Reply {
		asked <- request
		return model(request)
	}))
	cmd := exec.Command(binary, "run", "--model", "agent:python3 "+command, "--id", id,
		"--base-url", server.URL+"/v1", "--api-key-env", "KEY", "--out", "out")
	cmd.Env = []string{"PATH=" + filepath.Join(os.Getenv("SKILLDRILL_TEST_SDKS"), "bin"), "HOME=" + dir, "KEY=" + key}
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, GinkgoWriter, GinkgoWriter
	Expect(cmd.Run()).To(Or(Succeed(), BeAssignableToTypeOf(&exec.ExitError{})))
	server.Close()
	close(asked)
	var requests []modelstub.Request
	for request := range asked {
		requests = append(requests, request)
	}

	record, err := os.ReadFile(filepath.Join(dir, "out", "record.jsonl"))
	Expect(err).NotTo(HaveOccurred())
	Expect(string(record)).NotTo(ContainSubstring(key))
	var trials []trial
	Expect(json.Unmarshal([]byte(gjson.GetBytes(record, "..#.trial").Raw), &trials)).To(Succeed())
	Expect(trials).To(HaveLen(1))
	return trials[0], requests
}

// clerk looks at the opening hours, and then makes a refund or answers.
func clerk(request modelstub.Request) modelstub.Reply {
	switch {
	case request.Results == 0:
		return modelstub.Reply{Calls: []string{"opening_hours"}}
	case strings.Contains(request.Input, "money back"):
		return modelstub.Reply{Calls: []string{"refund_order"}, Arguments: `{"order":7}`}
	default:
		return modelstub.Reply{Text: "You are welcome."}
	}
}

var _ = DescribeTableSubtree("An unmodified program", func(command, path string) {
	DescribeTable("is scored", func(id string, streamed bool, fired []string) {
		flags := map[bool]string{true: " --stream"}[streamed]
		got, requests := run(command+flags, id, clerk)

		Expect(got).To(And(HaveField("Outcome", "correct"), HaveField("Fired", fired), HaveField("Tokens.Input", Not(BeZero()))))
		Expect(requests).To(HaveLen(2))
		Expect(string(requests[1].Body)).To(ContainSubstring("Monday to Friday"))
		for _, request := range requests {
			Expect(request.HTTP.URL.Path).To(ContainSubstring(path))
			Expect(request.HTTP.Header).To(ContainElement(ContainElement(HaveSuffix(key))))
			Expect(gjson.GetBytes(request.Body, "stream").Bool() || request.HTTP.URL.Query().Has("alt")).To(Equal(streamed))
		}
	},
		Entry("on a choice after a look around", "refund", false, []string{"refund_order"}),
		Entry("on the same, streamed", "refund", true, []string{"refund_order"}),
		// An abstention counts only if the program took the whole stream and ended well.
		Entry("on a streamed answer", "thanks", true, []string(nil)),
	)
},
	Entry("on openai-agents, by Responses", "with_openai_agents.py", "/v1/responses"),
	Entry("on openai-agents, by chat", "with_openai_agents.py --chat", "/v1/chat/completions"),
	Entry("on pydantic-ai, by chat", "with_pydantic_ai.py", "/v1/chat/completions"),
	Entry("on pydantic-ai, by Responses", "with_pydantic_ai.py --model openai-responses:gpt-4.1", "/v1/responses"),
	Entry("on pydantic-ai, by Messages", "with_pydantic_ai.py --model anthropic:claude-sonnet-4-5", "/v1/messages"),
	Entry("on pydantic-ai, by Gemini's API", "with_pydantic_ai.py --model google:gemini-2.5-flash", "/v1beta/models/gemini-2.5-flash:"),
)

var _ = DescribeTable("A program that would try again passes no negative", func(command string, reply modelstub.Reply, words string) {
	got, _ := run(command, "thanks", func(modelstub.Request) modelstub.Reply { return reply })
	Expect(got).To(And(HaveField("Outcome", "error"), HaveField("Error", ContainSubstring(words))))
},
	Entry("on an outage", "with_openai_agents.py", modelstub.Reply{Wire: modelstub.Error(500, "down for "+key)}, "HTTP 500"),
	Entry("on empty replies", "with_pydantic_ai.py", modelstub.Reply{}, "the reply is empty"),
)
