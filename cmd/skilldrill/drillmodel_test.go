package main

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
)

var _ = Describe("Faults in front of the model", func() {
	var w *workspace
	var model *endpoint
	BeforeEach(func() {
		w, model = newWorkspace(), serve(perfect)
		write("skills.yaml", shopSkills)
		writeCases(1, "refunds", "no_skill")
	})
	outcomes := func() (all []golden.Outcome) {
		run, err := record.Store{Dir: record.StateDir}.Faulted().Open("latest")
		Expect(err).NotTo(HaveOccurred())
		for _, trial := range run.Trials {
			all = append(all, trial.Outcome)
		}
		return all
	}

	var everyFault []TableEntry
	for _, fault := range faults.Variants(faults.Model) {
		if !fault.Kind.NeedsContainer && !fault.Kind.Harmless {
			everyFault = append(everyFault, Entry(fault.String(), fault))
		}
	}
	DescribeTable("never leave a positive or a negative scored correct", func(fault faults.Fault) {
		wanted, code, timeout := golden.Error, exitNotMeasured, "1m"
		if slices.Contains([]string{"unknown_skill", "bad_arguments"}, fault.Kind.Name) {
			wanted, code = golden.Malformed, exitFail
		} else if slices.Contains([]string{"timeout", "stall"}, fault.Kind.Name) {
			timeout = "200ms"
		}
		if limit, ok := fault.Settings.(*faults.RateLimit); ok {
			limit.RetryAfter = faults.Duration(24 * time.Hour) // too long to wait for
		}
		fault.Schedule.Always = true
		Expect(w.run(model, "--fault", fault.String(), "--timeout", timeout)).To(exitWith(code))
		Expect(outcomes()).To(HaveExactElements(wanted, wanted))
	}, everyFault)

	It("are ridden out when they pass, and the run is neither cached nor fit for a baseline", func() {
		got := w.run(model, "--fault", "server_error", "--cache", "cache", "--out", "out")
		Expect(got).To(exitWith(exitPass))
		Expect(got.report().Notes).To(ContainElement(ContainSubstring("Faults stood in front of the model (server_error)")))
		Expect(w.run(model, "--cache", "cache", "--offline").model().Errors).To(Equal(2))
		Expect(w.run(model, "--baseline", "out")).To(beRefused("cannot be a baseline"))
		Expect(w.run(model, "--fault", "reset", "--save-baseline", "baseline.json")).To(beRefused("--save-baseline"))
	})

	It("make a run inconclusive if they never fire", func() {
		Expect(w.run(model, "--fault", "reset:calls=99")).To(exitWith(exitNotMeasured))
	})

	It("are refused for builtin, and when they are not a model's", func() {
		Expect(w.skilldrill("run", "--fault", "reset")).To(beRefused("builtin"))
		Expect(w.run(model, "--fault", "crash")).To(beRefused("cannot be injected into calls to a model"))
	})
})
