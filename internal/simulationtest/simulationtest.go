// Package simulationtest keeps the long simulations for `make simulate`.
package simulationtest

import (
	"os"
	"strconv"

	"github.com/onsi/ginkgo/v2"
)

// Rounds returns how often `make simulate` asks to play a simulation. In any other run it skips the spec.
func Rounds() int {
	rounds, _ := strconv.Atoi(os.Getenv("SKILLDRILL_TEST_SIMULATIONS"))
	if rounds < 1 {
		ginkgo.Skip("a long simulation, which `make simulate` plays", 1)
	}
	return rounds
}
