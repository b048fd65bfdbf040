package project

import (
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// Drills are the project's settings for drills.
type Drills struct {
	Waive    []Waiver  `json:"waive"`
	Backends []Backend `json:"backends"`
}

// Waiver lets generated drills fail. An empty field takes in all.
type Waiver struct {
	Workflow string `json:"workflow"`
	Step     string `json:"step"` // or its skill
	Fault    string `json:"fault"`
	// IndependentOf names an earlier write. The waiver then only lets Step write after that has failed.
	IndependentOf string           `json:"independent_of"`
	Reason        string           `json:"reason"`
	At            problem.Position `json:"-"`
}

// Backend is the project's own image, which answers some skills under --containers.
type Backend struct {
	Image   string            `json:"image"`
	Port    int               `json:"port"`
	Env     map[string]string `json:"env"`
	Command []string          `json:"command"`
	Skills  []string          `json:"skills"`
	At      problem.Position  `json:"-"`
}

func (d Drills) check(problems *problem.List) {
	for _, waiver := range d.Waive {
		if strings.TrimSpace(waiver.Reason) == "" {
			problems.Addf(waiver.At, "a waiver needs a reason, which the report shows")
		}
		if waiver.Step == "" && waiver.Fault == "" {
			problems.Addf(waiver.At, "a waiver needs a step or a fault")
		}
		if waiver.IndependentOf != "" && (waiver.Step == "" || waiver.Fault != "") {
			problems.Addf(waiver.At, "a waiver with independent_of needs a step, and takes no fault")
		}
	}
	for _, backend := range d.Backends {
		if backend.Image == "" || backend.Port < 1 || backend.Port > 65535 || len(backend.Skills) == 0 {
			problems.Addf(backend.At, "a backend needs an image, a port and the skills that it answers")
		}
	}
}
