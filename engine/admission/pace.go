package admission

import (
	"math"
	"time"
)

const (
	paceMargin = 0.99 // of the rate at which the endpoint last refused
	// A refusal within so many calls of the last means that the pace is well over the limit.
	shortStretch = 30
	steepCut     = 0.95
	// So many of those in a row mean that the refusals do not depend on the pace.
	flukeStretches = 4
	// The pace doubles in this time after the second episode, and ever more slowly after later ones.
	firstProbe, longestProbe = 15 * time.Second, 2 * time.Minute
)

// pace learns a rate limit that nobody declared. Refusals come in episodes, each followed by a
// pause; calls then restart just under the rate that was accepted in the second before.
type pace struct {
	episode  int
	recent   []time.Time // when the calls of the last second started
	refused  int         // calls of the open episode that were turned away
	open     bool        // an episode has begun, and its rate is not yet worked out
	accepted int         // calls let through since resumed
	resumed  time.Time
	last     time.Time

	rate  float64       // calls a second at resumed; zero for no pacing
	probe time.Duration // zero while the rate is a first guess
	short int           // short stretches in a row
}

// readyAt returns when the next call may start. It is asked only outside a pause.
func (p *pace) readyAt(now time.Time) time.Time {
	if p.open {
		p.settle(now)
	}
	if p.rate == 0 {
		return now
	}
	return p.last.Add(p.gap(now))
}

func (p *pace) gap(now time.Time) time.Duration {
	return time.Duration(float64(time.Second) / p.rateAt(now))
}

// rateAt raises a first guess steeply: a first burst shows the size of a bucket, not how fast
// it fills. Later the rise is cubic, so it lingers under a real limit and leaves behind a lifted one.
func (p *pace) rateAt(now time.Time) float64 {
	elapsed := now.Sub(p.resumed).Seconds()
	if p.probe == 0 {
		return p.rate * math.Pow(4, min(elapsed, 10))
	}
	return p.rate * (1 + math.Pow(elapsed/p.probe.Seconds(), 3))
}

func (p *pace) started(now time.Time) {
	if p.resumed.IsZero() {
		p.resumed = now
	}
	// Keeping to the schedule stops late timers from adding up to a slower pace.
	if due := p.readyAt(now); p.rate > 0 && now.Sub(due) < p.gap(now)/20 {
		p.last = due
	} else {
		p.last = now
	}
	for len(p.recent) > 0 && now.Sub(p.recent[0]) > time.Second {
		p.recent = p.recent[1:]
	}
	p.recent = append(p.recent, now)
	p.accepted++
}

// refuse notes a 429 for a call that started in the given episode, and reports whether it opens a new one.
func (p *pace) refuse(episode int) bool {
	opens := episode == p.episode
	if opens {
		p.episode++
		p.open = true
	}
	if p.open {
		p.refused++
	}
	return opens
}

func (p *pace) settle(now time.Time) {
	accepted, lastSecond := p.accepted-p.refused, len(p.recent)-p.refused
	if accepted > 0 {
		worked := float64(lastSecond)
		if lastSecond <= 1 {
			worked = float64(accepted) / max(now.Sub(p.resumed).Seconds(), 1)
		}
		p.adopt(worked, accepted)
	}
	p.open, p.refused, p.accepted, p.recent, p.resumed = false, 0, 0, nil, now
}

func (p *pace) adopt(worked float64, accepted int) {
	switch {
	case p.rate == 0:
		p.rate = worked
	case p.probe == 0:
		p.rate, p.probe = worked*paceMargin, firstProbe
	case accepted >= shortStretch:
		p.rate, p.probe, p.short = min(worked, p.rateAt(p.last))*paceMargin, min(p.probe*8, longestProbe), 0
	case p.short+1 < flukeStretches:
		p.short++
		p.rate = p.rateAt(p.last) * math.Pow(steepCut, float64(p.short*p.short))
	default:
		p.rate, p.probe, p.short = 0, 0, 0
	}
}
