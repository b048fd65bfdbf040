package main

import (
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestSkilldrill(t *testing.T) {
	RegisterFailHandler(Fail)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())      // for the key of private tasks
	SetDefaultEventuallyTimeout(30 * time.Second) // reached only when a spec fails
	RunSpecs(t, "skilldrill")
}
