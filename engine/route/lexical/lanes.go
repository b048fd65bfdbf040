package lexical

import (
	"runtime"
	"sync"
)

// lanes is how many skills are learnt side by side. Most of the work is scoring every sample for
// every skill, and one reading of a sample serves them all. No lane affects another.
const lanes = 8

// A learner learns one group of skills after another, in the same memory.
type learner struct {
	packing
	machines [lanes]svm
	mirror   [][lanes]float32 // the machines' coefficients of each shared term, together
}

// A posting is one term's coefficient for one skill.
type posting struct {
	id int32
	entry
}

// learnGroups returns the postings of each group of skills, which are the same on any number of cores.
func learnGroups(groups [][]int, packed packing) [][]posting {
	const mostWorkers = 4 // each holds a coefficient for every term and lane
	learnt := make([][]posting, len(groups))
	workers := min(runtime.GOMAXPROCS(0), mostWorkers, len(groups))
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() {
			l := learner{packing: packed, mirror: make([][lanes]float32, packed.sharedCount)}
			for i := worker; i < len(groups); i += workers {
				learnt[i] = l.learn(groups[i])
			}
		})
	}
	running.Wait()
	return learnt
}

func (l *learner) learn(skills []int) (learnt []posting) {
	const (
		rounds     = 2
		negligible = 0.02 // most coefficients are smaller, and only slow the ranking down
	)
	machines := l.machines[:len(skills)]
	for lane, skill := range skills {
		machines[lane].start(skill, l.samples, len(l.ids))
	}
	for range rounds {
		l.passOverAll(machines)
		for lane := range machines {
			machines[lane].refit()
		}
	}
	for _, m := range machines {
		addCentroid(m.skill, l.samples, m.coefficients)
		for place, coefficient := range m.coefficients {
			if coefficient > negligible || coefficient < -negligible {
				learnt = append(learnt, posting{l.ids[place], entry{int32(m.skill), coefficient}})
			}
		}
	}
	return learnt
}

func (l *learner) passOverAll(machines []svm) {
	for place := range l.mirror {
		for lane := range machines {
			l.mirror[place][lane] = machines[lane].coefficients[place]
		}
	}
	for i := range l.samples {
		shared := l.samples[i].shared
		scores := dots(l.mirror, shared)
		for lane := range machines {
			if m := &machines[lane]; m.visit(i, scores[lane]) {
				for _, e := range shared {
					l.mirror[e.at][lane] = m.coefficients[e.at]
				}
			}
		}
	}
}

// dots is dot for every lane. The sums have names so that they stay in registers.
func dots(dense [][lanes]float32, sparse []entry) [lanes]float32 {
	var a, b, c, d, e, f, g, h float32
	for _, term := range sparse {
		of := &dense[term.at]
		a += product(of[0], term.value)
		b += product(of[1], term.value)
		c += product(of[2], term.value)
		d += product(of[3], term.value)
		e += product(of[4], term.value)
		f += product(of[5], term.value)
		g += product(of[6], term.value)
		h += product(of[7], term.value)
	}
	return [lanes]float32{a, b, c, d, e, f, g, h}
}
