// Package semantic scores skills by the vectors of an embeddings model. It calls no model itself.
// A skill without examples scores its description's cosine with the request. One with examples scores the margin
// of a linear SVM against all other skills, plus the cosine with its centroid.
package semantic

import (
	"math"
	"slices"
)

// Skill is the vectors of one skill's texts.
type Skill struct {
	Description []float32
	Examples    [][]float32
}

// Fit is how well one skill fits a request.
type Fit struct {
	Score float64 // orders the skills of one request
	// Evidence is for this skill whatever the others score, and Bar is what chance seldom reaches.
	Evidence, Bar float64
}

// Index scores a fixed list of skills. It is safe for concurrent use.
type Index struct {
	centre       []float32
	descriptions [][]float32
	exampleCount []int
	learnt       [][]float32 // nil for a skill without examples
	chance       float64
}

// Train learns the skills. What the background vectors have in common is taken out of every other,
// since some models make all texts look alike. All vectors must have one size.
func Train(skills []Skill, background [][]float32) *Index {
	x := &Index{centre: make([]float32, len(background[0])), learnt: make([][]float32, len(skills))}
	for _, vector := range background {
		addScaled(x.centre, unit(vector), 1/float32(len(background)))
	}
	var samples []sample
	var taught []int
	var centroids [][]float32
	for i, skill := range skills {
		description := x.centred(skill.Description)
		x.descriptions, x.exampleCount = append(x.descriptions, description), append(x.exampleCount, len(skill.Examples))
		samples = append(samples, sample{i, description})
		sum := slices.Clone(description)
		for _, example := range skill.Examples {
			vector := x.centred(example)
			samples = append(samples, sample{i, vector})
			addScaled(sum, vector, 1)
		}
		if len(skill.Examples) > 0 {
			taught, centroids = append(taught, i), append(centroids, unit(sum))
		}
	}
	// The classifier tells skills apart, and the centroid knows what is far from all of them.
	for i, direction := range classify(taught, samples) {
		addScaled(direction, centroids[i], 1)
		x.learnt[taught[i]] = direction
	}
	for _, vector := range background {
		best := math.Inf(-1)
		for _, fit := range x.Score(vector) {
			best = max(best, fit.Evidence/fit.Bar)
		}
		x.chance += best / float64(len(background))
	}
	return x
}

// Threshold is the default for Evidence over Bar. With more skills and examples, some skill fits any request
// better by chance. The background texts fit no skill, so their best fits show how much, for this model.
// It is 1 for one skill, and about 1.5 for 150 skills with a hundred examples each.
func (x *Index) Threshold() float64 {
	const hundredthsForChance = 57 // chosen on the validation files of CLINC150 and ToolE
	return (100 + math.Round(hundredthsForChance*max(x.chance, 0))) / 100
}

func (x *Index) centred(vector []float32) []float32 {
	vector = unit(vector)
	addScaled(vector, x.centre, -1)
	return unit(vector)
}

// Score returns each skill's fit, in the order of training.
//
// Examples order the skills that have them, and that group as a whole stands where its best description
// puts it, or higher if the classifier is sure. Otherwise it would take the requests of the rest.
func (x *Index) Score(request []float32) []Fit {
	const (
		doubt          = 0.8 // the part of a learnt score that does not count against a description
		descriptionBar = 0.3
		exampleBar     = 0.75
		fewExamples    = 0.2 // one example covers little of a skill, so its bar is this much lower
	)
	request = x.centred(request)
	fits := make([]Fit, len(x.descriptions))
	group, leader := -1.0, -1.0
	for i, description := range x.descriptions {
		likeness := float64(dot(description, request))
		if fits[i] = (Fit{likeness, likeness, descriptionBar}); x.learnt[i] != nil {
			learnt := float64(dot(x.learnt[i], request))
			fits[i] = Fit{learnt, learnt, exampleBar - fewExamples/float64(x.exampleCount[i])}
			group, leader = max(group, likeness, learnt-doubt), max(leader, learnt)
		}
	}
	for i := range fits {
		if x.learnt[i] != nil {
			fits[i].Score += group - leader
		}
	}
	return fits
}
