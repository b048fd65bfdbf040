package summary

import "github.com/skilldrill/skilldrill/harness/stats"

// Tally counts trials. Unknown ones, errored or never run, are evidence neither way.
type Tally struct{ Good, Bad, Unknown int }

// Planned is the number of trials, known or not.
func (t Tally) Planned() int { return t.Good + t.Bad + t.Unknown }

// Share is that of good trials among the known ones, of which there must be some.
func (t Tally) Share() float64 { return float64(t.Good) / float64(t.Good+t.Bad) }

// Count adds a trial.
func (t *Tally) Count(known, good bool) {
	switch {
	case !known:
		t.Unknown++
	case good:
		t.Good++
	default:
		t.Bad++
	}
}

// Resolve counts the unknown trials as all good or all bad.
func (t Tally) Resolve(asGood bool) Tally {
	if asGood {
		return Tally{Good: t.Good + t.Unknown, Bad: t.Bad}
	}
	return Tally{Good: t.Good, Bad: t.Bad + t.Unknown}
}

// Passes reports whether most trials are good, however the unknown ones went.
func (t Tally) Passes() bool { return 2*t.Good > t.Planned() }

// Fails reports whether good trials are no majority, however the unknown ones went.
func (t Tally) Fails() bool { return !t.Resolve(true).Passes() }

// Group is the tallies of some cases, added up.
type Group struct {
	Tally
	Cases  int
	Scored int // cases with a known trial
	// Cases with more bad trials than good ones: surely, and if the unknown ones are bad.
	SurelyBad, MaybeBad int
}

// Add adds one case.
func (g *Group) Add(t Tally) {
	g.Good, g.Bad, g.Unknown = g.Good+t.Good, g.Bad+t.Bad, g.Unknown+t.Unknown
	g.Cases++
	if t.Good+t.Bad > 0 {
		g.Scored++
	}
	if t.Bad > t.Good+t.Unknown {
		g.SurelyBad++
	}
	if t.Bad+t.Unknown > t.Good {
		g.MaybeBad++
	}
}

// GoodRate is the share of good trials among the known ones.
func (g Group) GoodRate() stats.Rate { return stats.NewRate(g.Good, g.Good+g.Bad, g.Scored) }

// BadRate is the share of bad trials among the known ones.
func (g Group) BadRate() stats.Rate { return stats.NewRate(g.Bad, g.Good+g.Bad, g.Scored) }

// join adds another group, or with a sign of -1 takes it away.
func (g *Group) join(other Group, sign int) {
	g.Good, g.Bad, g.Unknown = g.Good+sign*other.Good, g.Bad+sign*other.Bad, g.Unknown+sign*other.Unknown
	g.Cases, g.Scored = g.Cases+sign*other.Cases, g.Scored+sign*other.Scored
	g.SurelyBad, g.MaybeBad = g.SurelyBad+sign*other.SurelyBad, g.MaybeBad+sign*other.MaybeBad
}

func (g Group) rateIfAny() *stats.Rate {
	if g.Cases == 0 {
		return nil
	}
	return new(g.GoodRate())
}
