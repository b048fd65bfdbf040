//go:build unix

package executor_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
)

var _ = Describe("a confined skill", Ordered, ContinueOnFailure, func() {
	var home string
	var env executor.Environment
	BeforeAll(func() {
		sandboxtest.RequireConfinement()
		home = useOwnCache()
		writeInto(home, files{"diary": "private"})
		env = executor.Environment{Secret: os.Getenv, Programs: &executor.Programs{}, Vars: map[string]string{}}
	})

	probeSpec := func(settings string, lines ...string) *executor.Spec {
		probe, err := filepath.Abs("../sandbox/testdata/probe")
		Expect(err).NotTo(HaveOccurred())
		return specOf(append(lines, fmt.Sprintf("executor: {command: {go: %q, %s}}", probe, settings))...)
	}
	probe := func(settings string, lines ...string) executor.Result {
		return run(executor.New(probeSpec(settings, lines...), env), nil)
	}
	beForbidden := failWith(failure.Forbidden, "permission denied", "sandbox")
	give := func(result string) OmegaMatcher { return succeedWith(object{"result": result}) }

	It("writes outside its folder only where it declares", func() {
		outside := GinkgoT().TempDir()
		write := fmt.Sprintf("args: [write, %q]", filepath.Join(outside, "new", "note"))
		Expect(probe(fmt.Sprintf("args: [write, %q]", filepath.Join(outside, "note")))).To(beForbidden)
		Expect(os.ReadDir(outside)).To(BeEmpty())
		Expect(probe(write + fmt.Sprintf(", write: [%q]", outside+"/new/"))).To(give(""))
		Expect(filepath.Join(outside, "new", "note")).To(BeARegularFile())
	})

	It("reads its skill's folder, but cannot change it", func() {
		Expect(run(shell(`grep -c orders "$SKILLDRILL_SKILL_DIR/manifest.yaml"`), nil)).To(HaveField("Status", executor.Success))
		Expect(run(shell(`echo > "$SKILLDRILL_SKILL_DIR/manifest.yaml"`), nil)).To(failWith(failure.Forbidden))
	})

	It("reads a file in the home folder only if it declares it", func() {
		read := fmt.Sprintf("args: [read, %q]", filepath.Join(home, "diary"))
		Expect(probe(read)).To(beForbidden)
		Expect(probe(read + ", read: [~/diary]")).To(give("private"))
	})

	DescribeTable("sees a variable only if it declares it, in the scope",
		func(scope string) {
			GinkgoT().Setenv("SHOP_REGION", "north")
			Expect(probe("args: [env, SHOP_REGION]", "auth: {scope: "+scope+"}")).To(give(""))
			Expect(probe("args: [env, SHOP_REGION], env: [SHOP_REGION]", "auth: {scope: "+scope+"}")).To(give("north"))
		},
		Entry(nil, "sandbox"), Entry(nil, "production"),
	)

	It("connects to a loopback listener only if it declares it", func() {
		listener := serve(answering(200, ""))
		env.Vars["BASE"] = listener.URL
		send := fmt.Sprintf("args: [send, tcp, %q]", listener.host())
		Expect(probe(send)).To(beForbidden)
		Expect(probe(send + fmt.Sprintf(", network: [%q]", serve(answering(200, "")).host()))).To(beForbidden)
		for _, declared := range []string{`["` + listener.host() + `"]`, `"${vars.BASE}"`, "true"} {
			Expect(probe(send + ", network: " + declared)).To(give(""))
		}
	})

	It("leaves no process behind when it hangs with children", func(ctx SpecContext) {
		shared := GinkgoT().TempDir()
		list := filepath.Join(shared, "family")
		subject := executor.New(probeSpec(fmt.Sprintf("args: [spawn, %q, hang], write: [%q]", list, shared)), env)
		limited, cancel := context.WithCancel(ctx)
		defer cancel()
		ended := make(chan executor.Result, 1)
		go func() { ended <- subject.Execute(limited, executor.Call{}) }()
		family := sandboxtest.Family(list)
		Expect(sandboxtest.Running(family)).To(HaveLen(4))
		cancel()
		Expect(<-ended).To(failWith(failure.Cancelled))
		sandboxtest.ExpectGone(family)
	})

	DescribeTable("is one whose scope is not write or production:",
		func(line string, confined bool) {
			result := probe(fmt.Sprintf("args: [read, %q]", filepath.Join(home, "diary")), line)
			Expect(result).To(map[bool]OmegaMatcher{true: beForbidden, false: give("private")}[confined])
		},
		Entry(nil, "auth: {scope: read_only}", true), Entry(nil, "auth: {scope: sandbox}", true),
		Entry(nil, "auth: {scope: write}", false), Entry(nil, "auth: {scope: production}", false), Entry(nil, "side_effects: [sends mail]", false),
	)

	It("is let out when the sandbox is off", func() {
		off := env
		off.Unconfined = true
		Expect(run(executor.New(probeSpec(fmt.Sprintf("args: [read, %q]", filepath.Join(home, "diary"))), off), nil)).To(give("private"))
	})

	It("cannot read the project's task store, wherever that lies", func() {
		guarded := env
		guarded.Privacy.Files = []string{filepath.Join(home, "diary")}
		spec := probeSpec(fmt.Sprintf("args: [read, %q], read: [%q]", guarded.Privacy.Files[0], home))
		Expect(run(executor.New(spec, env), nil)).To(give("private"))
		Expect(run(executor.New(spec, guarded), nil)).To(beForbidden)
	})

	It("is refused if a declared path is missing", func() {
		Expect(probe("args: [env, A], read: [absent.csv]")).To(failWith(failure.Misconfigured, "absent.csv"))
	})
})
