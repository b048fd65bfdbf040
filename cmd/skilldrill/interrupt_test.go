package main

import (
	"bytes"
	"context"
	"errors"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Ctrl-C", func() {
	It("ends lint with no verdict", func() {
		ctx, interrupt := context.WithCancel(context.Background())
		interrupt()
		var said bytes.Buffer
		w := &world{stdout: &said, stderr: &said, getenv: func(string) string { return "" }, now: time.Now}
		Expect(execute(ctx, []string{"lint", "--config", GinkgoT().TempDir()}, w)).To(Equal(exitInterrupted))
		Expect(said.String()).To(BeEmpty())
	})

	It("does not wait for work that heeds no context", func() {
		ctx, interrupt := context.WithCancel(context.Background())
		stuck := make(chan int)
		defer close(stuck)
		Expect(unlessInterrupted(ctx, func() (int, error) { interrupt(); return <-stuck, nil })).Error().To(MatchError(context.Canceled))
	})
})

var _ = It("A cause that fails several writes is said once", func() {
	var said bytes.Buffer
	full := errors.New("no space left on device")
	(&world{stderr: &said}).complain("error", errors.Join(full, full, full))
	Expect(said.String()).To(Equal("error: no space left on device\n"))
})
