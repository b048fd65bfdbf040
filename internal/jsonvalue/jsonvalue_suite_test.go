package jsonvalue_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestJsonvalue(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "jsonvalue")
}
