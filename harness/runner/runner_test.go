package runner_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
)

// answering decides which skill fires in a trial.
type answering func(*target.Variant, target.Job) (skill string, err error)

func alwaysRight(_ *target.Variant, job target.Job) (string, error) { return job.Expect[0], nil }

func targetOf(name string, traits target.Traits, answer answering) *target.Target {
	try := func(_ context.Context, variant *target.Variant, job target.Job) (t transcript.Transcript, err error) {
		skill, err := answer(variant, job)
		t.Fired = []string{skill}
		return t, err
	}
	return &target.Target{Definition: target.Definition{Name: name, Kind: "spec", Traits: traits}, Open: target.Stateless(try)}
}

// newRun holds the cases c00 to c11, which all expect refunds.
func newRun() *record.Run {
	run := &record.Run{Header: record.Header{FormatVersion: record.FormatVersion, ID: "spec", Repeat: 1}}
	for _, name := range []string{"refunds", "shipping"} {
		listing := skills.Listing{Name: name, Description: "Handles " + name + "."}
		run.Skills = append(run.Skills, record.Skill{Listing: listing, Hash: listing.Hash()})
	}
	for i := range 12 {
		id := fmt.Sprintf("c%02d", i)
		run.Cases = append(run.Cases, golden.Case{ID: id, Input: id, Expect: []string{"refunds"}})
	}
	return run
}

// finish runs what is left of a run, and returns the record as it was stored.
func finish(ctx context.Context, run *record.Run, targets ...*target.Target) *record.Run {
	GinkgoHelper()
	options := runner.Options{Targets: targets, Graders: grade.Graders(nil), Blame: true}
	run.Measures, run.Models = grade.Assign(options.Graders, run.Cases), nil
	for _, t := range targets {
		run.Models = append(run.Models, t.Definition)
	}
	path := filepath.Join(GinkgoT().TempDir(), record.FileName)
	writer, err := record.Create(path, run)
	Expect(err).NotTo(HaveOccurred())
	trials, err := runner.New(run, options)
	Expect(err).NotTo(HaveOccurred())
	Expect(trials.Run(ctx, writer)).To(Succeed())
	stored, err := record.Read(path)
	Expect(err).NotTo(HaveOccurred())
	return stored
}

func caseOrder(run *record.Run) (ids []string) {
	for _, trial := range run.Trials {
		ids = append(ids, trial.Case)
	}
	return ids
}

func trialsFor(run *record.Run, purpose record.Purpose) []record.Trial {
	return slices.DeleteFunc(slices.Clone(run.Trials), func(t record.Trial) bool { return t.Purpose != purpose })
}

var _ = Describe("The runner", func() {
	ctx, noisy, free := context.Background(), target.Traits{Noisy: true}, target.Traits{Free: true}
	// stoppingAfter answers so many trials, and then returns what stop does.
	stoppingAfter := func(trials int, stop func() error) answering {
		return func(*target.Variant, target.Job) (string, error) {
			if trials--; trials < 0 {
				return "", stop()
			}
			return "refunds", nil
		}
	}
	capped := func() error { return target.StopError("the cap was reached") }

	It("asks a free target in order, and shuffles for any other, the same way every time", func() {
		inOrder := caseOrder(finish(ctx, newRun(), targetOf("m", free, alwaysRight)))
		Expect(inOrder).To(And(HaveLen(12), Equal(slices.Sorted(slices.Values(inOrder)))))
		shuffled := caseOrder(finish(ctx, newRun(), targetOf("m", noisy, alwaysRight)))
		Expect(shuffled).To(And(ConsistOf(inOrder), Not(Equal(inOrder))))
		Expect(caseOrder(finish(ctx, newRun(), targetOf("m", noisy, alwaysRight)))).To(Equal(shuffled))
	})

	It("stores an error as a trial with no scores, and goes on", func() {
		run := finish(ctx, newRun(), targetOf("m", free, stoppingAfter(10, func() error { return errors.New("no reply") })))
		Expect(run.Unfinished()).To(BeEmpty())
		Expect(run.Trials).To(HaveLen(12))
		Expect(run.Trials[10:]).To(HaveEach(And(
			HaveField("Outcome", golden.Error), HaveField("Error", "no reply"), HaveField("Scores", BeEmpty()),
		)))
	})

	It("ends at a stop without that trial, and lets the other targets finish", func() {
		run := finish(ctx, newRun(), targetOf("paid", noisy, stoppingAfter(5, capped)), targetOf("free", free, alwaysRight))
		Expect(run.Unfinished()).To(Equal("the cap was reached"))
		Expect(run.Trials).To(And(HaveLen(5+12), HaveEach(HaveField("Outcome", golden.Correct))))
	})

	It("keeps the finished trials of an interrupted run, and not the one that was cut short", func() {
		running, interrupt := context.WithCancel(ctx)
		defer interrupt()
		run := finish(running, newRun(), targetOf("m", noisy, stoppingAfter(3, func() error {
			interrupt()
			return running.Err()
		})))
		Expect(run.Unfinished()).To(Equal(record.Interrupted))
		Expect(run.Trials).To(HaveLen(3))
	})

	It("resumes with only the trials that are missing", func() {
		stopped := finish(ctx, newRun(), targetOf("m", noisy, stoppingAfter(5, capped)))
		run := finish(ctx, stopped, targetOf("m", noisy, stoppingAfter(7, capped)))
		Expect(run.Unfinished()).To(BeEmpty())
		Expect(caseOrder(run)).To(ConsistOf(caseOrder(finish(ctx, newRun(), targetOf("m", free, alwaysRight)))))
	})

	DescribeTable("gives a case with its own threshold enough trials, which stay out of the rates",
		func(traits target.Traits, extra int) {
			run := newRun()
			run.Cases[0].Pass = new(golden.OutOf(8, 10))
			run = finish(ctx, run, targetOf("m", traits, alwaysRight))
			Expect(run.Trials).To(HaveLen(12 + extra))
			Expect(trialsFor(run, record.ForOwnGate)).To(HaveLen(extra))
			Expect(summary.Of(run)[0].Accuracy).To(And(HaveField("Hits", 12), HaveField("Total", 12)))
		},
		Entry("on a noisy target", noisy, 9),
		Entry("but none on one that always answers the same", free, 0),
	)

	Context("with a baseline", func() {
		// afterEdit is a run whose baseline passed every case, before shipping's description changed.
		afterEdit := func(traits target.Traits) *record.Run {
			before, run := finish(ctx, newRun(), targetOf("m", traits, alwaysRight)), newRun()
			run.Baseline, run.Confirms = compare.BaselineOf(before, summary.Of(before)), true
			run.Skills[1].Description = "Handles everything."
			run.Skills[1].Hash = run.Skills[1].Listing.Hash()
			return run
		}
		losingFour := func(variant *target.Variant, job target.Job) (string, error) {
			if job.ID < "c04" && variant.Listings[1].Description == "Handles everything." {
				return "shipping", nil
			}
			return "refunds", nil
		}

		It("adds no trial when nothing regressed", func() {
			Expect(finish(ctx, afterEdit(noisy), targetOf("m", noisy, alwaysRight)).Trials).To(HaveLen(12))
		})

		It("confirms a suspected regression on a noisy target, until no suspect is left", func() {
			run := finish(ctx, afterEdit(noisy), targetOf("m", noisy, losingFour))
			Expect(trialsFor(run, record.ForConfirmation)).To(HaveEach(HaveField("Repeat", BeNumerically(">=", 1))))
			Expect(compare.Of(run, summary.Of(run)).Confirmations()).To(BeEmpty())
			Expect(summary.Of(run)[0].Accuracy).To(And(HaveField("Hits", 8), HaveField("Total", 12)))
		})

		It("confirms nothing on any other, and runs the lost cases again with and without the edit", func() {
			run := finish(ctx, afterEdit(free), targetOf("m", free, losingFour))
			Expect(trialsFor(run, record.ForConfirmation)).To(BeEmpty())
			Expect(trialsFor(run, record.ForBlame)).To(And(HaveLen(2*4), HaveEach(Or(
				And(HaveField("Variant", compare.Control), HaveField("Outcome", golden.Wrong)),
				And(HaveField("Variant", "shipping"), HaveField("Outcome", golden.Correct)),
			))))
		})
	})
})
