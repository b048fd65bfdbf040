package goldenset_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/goldenset"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/target"
)

var _ = Describe("A golden set on a Go router", func() {
	var options goldenset.Options
	BeforeEach(func() {
		options = goldenset.Options{Project: GinkgoT().TempDir(), Router: byName, Functions: map[string]goldenset.Function{"refund": refund}}
		Expect(os.CopyFS(options.Project, os.DirFS("testdata/shop"))).To(Succeed())
	})
	run := func() *goldenset.Result {
		GinkgoHelper()
		result, err := goldenset.Run(context.Background(), options)
		Expect(err).NotTo(HaveOccurred())
		return result
	}
	onWeather := func(answer func() ([]string, error)) {
		options.Router = func(ctx context.Context, request goldenset.Request) (goldenset.Answer, error) {
			if strings.Contains(request.Input, "rain") {
				names, err := answer()
				return goldenset.Answer{Skills: names}, err
			}
			return byName(ctx, request)
		}
	}

	It("stores a record that is judged the same again, and that no other program can add to", func() {
		result := run()
		Expect(result.Verdict).To(Equal(goldenset.Pass), "%s", result)
		stored, err := record.Read(result.Record)
		Expect(err).NotTo(HaveOccurred())
		Expect(stored.FormatVersion).To(Equal(record.FormatVersion))
		Expect(stored.Models).To(ConsistOf(target.Definition{Name: "router", Router: &target.Router{Kind: "function"}}.Classified()))
		Expect(harness.Assess(stored).Verdict).To(Equal(result.Details.Verdict))
		reached := new(target.Config).Reach(stored.Models[0])
		Expect(runner.New(stored, runner.Options{Targets: []*target.Target{reached}})).Error().To(MatchError(ContainSubstring("custom router")))
	})

	DescribeTable("never takes a failure for `no skill`",
		func(answer func() ([]string, error), verdict goldenset.Status, why string) {
			onWeather(answer)
			result := run()
			Expect(result.Verdict).To(Equal(verdict))
			Expect(result.String()).To(ContainSubstring(why))
		},
		Entry("an error", func() ([]string, error) { return nil, errors.New("index is down") }, goldenset.Inconclusive, "index is down"),
		Entry("its own cancellation", func() ([]string, error) { return nil, context.Canceled }, goldenset.Inconclusive, "context canceled"),
		Entry("a panic", func() ([]string, error) { panic("oops") }, goldenset.Inconclusive, "panicked: oops"),
		Entry("t.FailNow", func() ([]string, error) { runtime.Goexit(); return nil, nil }, goldenset.Inconclusive, "ended its goroutine"),
		Entry("an unknown skill", func() ([]string, error) { return []string{"forecast"}, nil }, goldenset.Fail, "not on offer"),
		Entry("but takes no_skill", func() ([]string, error) { return []string{"no_skill"}, nil }, goldenset.Pass, "no gate failed"),
	)

	It("gives the router a case's history and profile, and takes its arguments", func() {
		Expect(os.WriteFile(filepath.Join(options.Project, "golden/own.yaml"),
			[]byte("[{id: own, input: again, history: [{role: user, content: track it}], profile: {role: guest}, expect: track}]"), 0o644)).To(Succeed())
		options.IDs = []string{"own"}
		options.Router = func(_ context.Context, request goldenset.Request) (goldenset.Answer, error) {
			arguments := map[string]any{"said": request.History[0].Content, "by": request.Profile["role"]}
			return goldenset.Answer{Calls: []goldenset.Call{{Skill: "track", Arguments: arguments}}}, nil
		}
		Expect(run().Details.Run.Trials).To(ConsistOf(HaveField("Decision.Calls", ConsistOf(HaveField("Arguments", MatchJSON(`{"said":"track it","by":"guest"}`))))))
	})

	It("gives up on a router that hangs", func() {
		released := make(chan struct{})
		defer close(released)
		options.Timeout = time.Millisecond
		options.Router = func(context.Context, goldenset.Request) (goldenset.Answer, error) {
			<-released
			return goldenset.Answer{}, nil
		}
		result := run()
		Expect(result.Verdict).To(Equal(goldenset.Inconclusive))
		Expect(result.String()).To(And(ContainSubstring("no answer in 1ms"), ContainSubstring("gave up on the router")))
	})

	It("cannot pass a skill whose function is not registered", func() {
		options.Functions = nil
		Expect(run()).To(And(HaveField("Verdict", goldenset.Inconclusive), HaveField("String()", ContainSubstring("does not register"))))
	})

	It("repeats a case that has a threshold of its own, as for a language model", func() {
		Expect(os.WriteFile(filepath.Join(options.Project, "golden/own.yaml"), []byte("[{id: own, input: track it, expect: track, pass: 8/10}]"), 0o644)).To(Succeed())
		options.IDs = []string{"own"}
		Expect(run().Details.Run.Trials).To(HaveLen(10))
	})

	It("finds a regression against its own baseline, and pairs with no other kind of model", func() {
		path := filepath.Join(GinkgoT().TempDir(), "baseline.json")
		var cases []byte
		for i := range 30 {
			cases = fmt.Appendf(cases, "- {input: track parcel %d, expect: track}\n", i)
		}
		Expect(os.WriteFile(filepath.Join(options.Project, "golden/more.yaml"), cases, 0o644)).To(Succeed())
		Expect(run().SaveBaseline(path)).To(Succeed())
		options.Baseline = path
		Expect(run().Verdict).To(Equal(goldenset.Pass))
		options.Router = func(context.Context, goldenset.Request) (goldenset.Answer, error) {
			return goldenset.Answer{Skills: []string{"refund"}}, nil
		}
		Expect(run().Gates).To(ContainElement(And(HaveField("Name", HaveSuffix("_regression")), HaveField("Status", goldenset.Fail))))
		options.Router = nil
		Expect(goldenset.Run(context.Background(), options)).Error().To(MatchError(ContainSubstring("no model pairs")))
	})

	It("replaces the project's models, and runs beside those that are named", func() {
		Expect(os.WriteFile(filepath.Join(options.Project, "skilldrill.yaml"), []byte("models: {big: {model: m, base_url: 'http://127.0.0.1:1', api_key_env: SKILLDRILL_UNSET}}"), 0o644)).To(Succeed())
		Expect(run().Details.Models).To(HaveExactElements(HaveField("Name", "router")))
		options.Models = []string{"builtin"}
		Expect(run().Details.Models).To(HaveExactElements(HaveField("Name", "builtin"), HaveField("Name", "router")))
	})

	It("holds arguments to MinArguments", func() {
		Expect(os.WriteFile(filepath.Join(options.Project, "golden/own.yaml"),
			[]byte("[{id: own-1, input: one, expect: track, arguments: {n: 1}}, {id: own-2, input: two, expect: track, arguments: {n: 2}}]"), 0o644)).To(Succeed())
		options.IDs = []string{"own-*"}
		options.Router = func(context.Context, goldenset.Request) (goldenset.Answer, error) {
			return goldenset.Answer{Calls: []goldenset.Call{{Skill: "track", Arguments: map[string]int{"n": 1}}}}, nil
		}
		Expect(run().Verdict).To(Equal(goldenset.Fail))
		options.MinArguments = "50%"
		Expect(run().Verdict).To(Equal(goldenset.Pass))
	})

	DescribeTable("refuses bad options",
		func(spoil func(), words string) {
			spoil()
			Expect(goldenset.Run(context.Background(), options)).Error().To(MatchError(ContainSubstring(words)))
		},
		Entry(nil, func() { options.MinAccuracy = "most" }, "option MinAccuracy"),
		Entry(nil, func() { options.RouterName = "builtin" }, "give the router another"),
		Entry(nil, func() { options.Router, options.RouterName = nil, "mine" }, "Router is nil"),
		Entry(nil, func() { options.IDs = []string{"brokn"} }, `"broken"`),
	)
})
