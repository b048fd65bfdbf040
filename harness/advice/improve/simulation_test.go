package improve_test

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/simulationtest"
	"github.com/skilldrill/skilldrill/skills"
)

// world is a noisy router. It gets half of refund's requests right, and 85% of the others. Its mistakes are
// spread evenly over the other answers, and one trial in fifty is an error.
type world struct {
	uneven     bool    // cases differ in difficulty
	reshuffled bool    // each description suits other cases, and is no better for that
	gain       float64 // of the one special candidate, on every case
	mends      bool    // or it mends 12 of the 20 cases that nearly always fail
	takes      float64 // the share of billing's requests that it takes
}

const special = "Candidate 4"

func (w world) router(round int) router {
	draw := func(seed ...any) float64 {
		sum := sha256.Sum256(fmt.Appendln(nil, round, seed))
		return float64(binary.BigEndian.Uint32(sum[:])) / (1 << 32)
	}
	return func(description string, job target.Job) (string, error) {
		roll := func(what string) float64 { return draw(what, description, job.ID, job.Repeat) }
		want, chance := job.Expect[0], 0.85
		switch {
		case roll("error") < 0.02:
			return "", errors.New("an outage")
		case want == "billing" && description == special && roll("takes") < w.takes:
			return "refund", nil
		case want == "refund":
			chance = w.chance(description, job.ID, draw)
		}
		if roll("answer") < chance {
			return want, nil
		}
		answers := []string{"refund", "billing", "shipping", skills.NoSkill}
		if wrong := answers[int(3*roll("wrong"))]; wrong != want {
			return wrong, nil
		}
		return skills.NoSkill, nil
	}
}

func (w world) chance(description, id string, draw func(...any) float64) float64 {
	chance := 0.5
	switch {
	case w.mends:
		rank := 0
		for i := range 40 {
			if draw("rank", fmt.Sprint("refund-", i)) < draw("rank", id) {
				rank++
			}
		}
		if rank < 20 || rank < 32 && description == special {
			return 0.98
		}
		return 0.02
	case w.reshuffled:
		chance = 0.05 + 0.9*math.Round(draw("difficulty", id, description))
	case w.uneven:
		chance = 0.3 + 0.4*draw("difficulty", id)
	}
	if description == special {
		chance += w.gain
	}
	return chance
}

var _ = DescribeTable("Improve in simulation", Label("simulation"), func(ctx SpecContext, w world, least, most float64) {
	rounds := max(simulationtest.Rounds(), 10)
	newProject(40)
	var candidates []string
	for i := range 10 {
		candidates = append(candidates, fmt.Sprint("Candidate ", i))
	}
	worthless, hits := w.gain == 0 && !w.mends, 0.0
	for round := range rounds {
		chosen := search(ctx, requestFor(true, candidates, w.router(round))).Recommended
		if chosen != nil && (worthless || chosen.Description == special) {
			hits++
		}
		Expect(os.RemoveAll(".skilldrill")).To(Succeed())
	}
	AddReportEntry("recommended", fmt.Sprintf("%v of %d in %+v", hits, rounds, w))
	slack := 0.0
	if rounds < 200 { // a few rounds can only show a gross fault
		slack = 0.1
	}
	Expect(hits / float64(rounds)).To(And(BeNumerically(">=", least-slack), BeNumerically("<=", most+slack)))
},
	Entry("seldom recommends a worthless candidate", world{}, 0.0, 0.05),
	Entry("or one among uneven cases", world{uneven: true}, 0.0, 0.05),
	Entry("or one that only suits other cases", world{reshuffled: true}, 0.0, 0.05),
	Entry("mostly finds a gain of 30 points", world{gain: 0.3}, 0.8, 1.0),
	Entry("also among uneven cases", world{gain: 0.3, uneven: true}, 0.8, 1.0),
	Entry("also when it mends some cases wholly", world{mends: true}, 0.8, 1.0),
	Entry("hardly ever recommends one that takes 40% of a neighbour's requests", world{gain: 0.3, takes: 0.4}, 0.0, 0.01),
	Entry("or 10% of them", world{gain: 0.3, takes: 0.1}, 0.0, 0.01),
)
