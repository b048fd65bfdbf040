package release_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/release"
	"github.com/skilldrill/skilldrill/harness/release/breaking"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/harness/release/stage"
)

var _ = Describe("A workflow whose step writes", func() {
	const flow = "workflows/greet.yaml"
	var sent atomic.Int32
	BeforeEach(func() {
		enterGreeter()
		sent.Store(0)
		backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if sent.Add(1); r.Header.Get("X-Fail") != "" {
				w.WriteHeader(http.StatusBadGateway)
			}
			_, _ = w.Write([]byte(`{"ok": true}`))
		}))
		DeferCleanup(backend.Close)
		Expect(os.RemoveAll("skills/greet")).To(Succeed())
		write("skilldrill.yaml", read("skilldrill.yaml")+"\nrepeat: 3")
		writeManifest("pay", "internal: true\nside_effects: [payment]\nauth: {scope: write}\n"+
			"output_schema: {required: [ok], properties: {ok: {const: true}}}\nexecutor: {http: {url: '"+backend.URL+"'}}")
		write("stubs.yaml", "routes: [{skill: pay, replies: [{json: {ok: true}}]}]")
		write(flow, "{name: greet, version: 1.0.0, description: Greets., steps: [{id: s, skill: pay}]}")
		write("workflows/greet.cases.yaml", "{workflow: greet, cases: [{id: a, input: {n: 1}}, {id: b, input: {n: 2}}]}")
	})

	It("is offered while its internal step is not, and that needs one real call and no routing case", func() {
		Expect(runCases()).To(Equal(gate.Pass))
		request := release.Request{Act: release.Act{At: time.Now()}, Skills: []string{"pay"}}
		outcome, err := release.Promote(context.Background(), openProject(), request)
		Expect(err).NotTo(HaveOccurred())
		Expect(outcome.Checks).To(lack("real writes", "pay (payment) in one trial"))
		Expect(outcome.Promotions[0].Checks).To(ContainElement(HaveField("Command", HaveSuffix("--live-once pay"))))
		Expect(runWith(harness.Request{LiveOnce: []string{"pay"}})).To(Equal(gate.Pass))
		Expect(sent.Load()).To(BeEquivalentTo(1))
		Expect(missingFor("pay")).To(ConsistOf(HaveField("Name", "drills")))
	})

	It("gets no second real call after one that may have written, even if the case expects it to fail", func() {
		edit("skills/pay/manifest.yaml", "executor: {http: {", "executor: {http: {headers: {X-Fail: a}, ")
		write("workflows/greet.cases.yaml", "{workflow: greet, cases: [{id: a, input: {}, pass: 3/3, expect: {state: HUMAN_APPROVAL}}]}")
		runWith(harness.Request{LiveOnce: []string{"pay"}})
		Expect(sent.Load()).To(BeEquivalentTo(1))
	})

	It("is told how many real calls a step with no stub would make", func() {
		Expect(os.Remove("stubs.yaml")).To(Succeed())
		request := release.Request{Act: release.Act{At: time.Now()}, Skills: []string{"pay"}}
		outcome, err := release.Promote(context.Background(), openProject(), request)
		Expect(err).NotTo(HaveOccurred())
		Expect(outcome.Checks).To(lack("real writes", "in up to 6 trials"))
		Expect(runWith(harness.Request{LiveSkills: []string{"pay"}})).To(Equal(gate.Pass))
		Expect(sent.Load()).To(BeEquivalentTo(6))
	})

	DescribeTable("differs from its kept version only by its edits", func(old, edited string, needs breaking.Bump) {
		writeManifest("mail", "internal: true\nside_effects: [mail]\nexecutor: {http: {url: 'http://127.0.0.1:1'}}")
		putLive("greet")
		edit(flow, old, edited)
		Expect(release.Diff(openProject(), "greet", "")).To(HaveField("Needs", needs))
		all, err := release.StatusOf(context.Background(), openProject(), []string{"greet"}, true)
		Expect(err).NotTo(HaveOccurred())
		Expect(all[0].Skills[0].Change).To(Or(BeNil(), HaveField("Needs", needs)))
	},
		Entry("none", "Greets", "Greets", breaking.None),
		Entry("its description", "Greets", "Welcomes", breaking.Patch),
		Entry("a loop", "skill: pay}", "skill: pay, for_each: [1, 2]}", breaking.Patch),
		Entry("an undo with a new side effect", "skill: pay}", "skill: pay, undo: {skill: mail}}", breaking.Major),
		Entry("a step with a new side effect", "skill: pay}", "skill: pay}, {id: t, skill: mail}", breaking.Major),
	)
})

// putLive releases a skill with no evidence.
func putLive(name string) {
	GinkgoHelper()
	versions, err := openProject().LoadVersions()
	Expect(err).NotTo(HaveOccurred())
	skill, staged := versions.Own.Find(name), &stage.Skill{}
	staged.Move(stage.Release{Key: kept.KeyOf(skill), Evidence: stage.Evidence{Run: "none"}}, stage.Live, "")
	versions.Stages.Skills[name] = staged
	Expect(versions.Stages.Shelf.Save(skill)).To(Succeed())
	Expect(versions.Stages.Save()).To(Succeed())
}
