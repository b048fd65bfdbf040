//go:build unix

package services_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
)

// killAtRandom runs a command, and reports whether SIGKILL ended it. Most kills follow one of its requests,
// so that they land amid its work however slow the machine is; the rest land from its very start.
func (s *shop) killAtRandom(ctx context.Context, process string, args ...string) (killed bool) {
	requests := make(chan struct{}, 16)
	s.watchers.Store("process-"+process, requests)
	session, err := gexec.Start(s.command(ctx, process, args...), nil, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	wait := rand.N(150 * time.Millisecond)
	idle, stop := context.WithTimeout(ctx, time.Second)
	defer stop()
	for range rand.N(6) {
		wait = rand.N(8 * time.Millisecond)
		select {
		case <-requests:
		case <-session.Exited:
		case <-idle.Done():
		}
	}
	time.Sleep(wait)
	const sigkill = 128 + 9
	Expect(session.Kill().Wait(time.Minute).ExitCode()).To(BeElementOf(0, 3, sigkill))
	Expect(session.Err).NotTo(gbytes.Say("task store"))
	s.noteAccepted(session)
	return session.ExitCode() == sigkill
}

var _ = Describe("tasks on SQLite", func() {
	var s *shop
	BeforeEach(func() { s = newShop() })

	It("send no write twice and lose no task, however their processes are killed", func(ctx SpecContext) {
		wanted := killsWanted(30)
		var mu sync.Mutex
		var accepted []string
		kills, total := map[string]int{}, 0
		goOn := func(verb string, killed bool) bool {
			mu.Lock()
			defer mu.Unlock()
			if killed {
				kills[verb]++
				total++
			}
			return total < wanted
		}
		var lanes sync.WaitGroup
		for lane := range 3 {
			lanes.Go(func() {
				defer GinkgoRecover()
				for turn, more := 0, true; more; turn++ {
					id := fmt.Sprintf("o%d-%d", lane, turn)
					verb := []string{"start", "resume", "worker"}[rand.N(3)]
					if verb == "start" { // and again under the same id, as a caller would who heard nothing
						goOn(verb, s.killAtRandom(ctx, id, startOrder(id)...))
						more = goOn(verb, rand.N(2) == 0 && s.killAtRandom(ctx, id+"-again", startOrder(id)...))
						continue
					}
					Expect(finished(s.command(ctx, id, startOrder(id, "--detach")...))).To(gexec.Exit(0))
					mu.Lock()
					accepted = append(accepted, id)
					mu.Unlock()
					more = goOn(verb, s.killAtRandom(ctx, id, map[string][]string{"resume": {"task", "resume", id}, "worker": {"worker"}}[verb]...))
				}
			})
		}
		lanes.Wait()
		tasks, happened, sentAgain := s.settle(ctx, accepted...)
		AddReportEntry(fmt.Sprintf("%d kills %v; %d tasks; of the writes in doubt, %d had landed and %d had not", total, kills, tasks, happened, sentAgain))
	})

	It("stop clearly wherever the disk fills up, and dispatch nothing that is not on record", func(ctx SpecContext) {
		accepted, midway := []string{"first"}, 0
		Expect(finished(s.command(ctx, "", startOrder("first")...))).To(gexec.Exit(0))
		for kibibytes := 16; ; kibibytes += 12 {
			id := fmt.Sprint("o", kibibytes)
			command := s.command(ctx, "", startOrder(id)...)
			limited := exec.CommandContext(ctx, "sh", append([]string{"-c", fmt.Sprintf(`ulimit -f %d; exec "$@"`, 2*kibibytes), "sh"}, command.Args...)...)
			limited.Dir, limited.Env = command.Dir, command.Env
			session := finished(limited)
			if session.ExitCode() == 0 {
				accepted = append(accepted, id)
				break
			}
			Expect(session).To(gexec.Exit(3))
			Expect(session.Err).To(gbytes.Say(`the task store \S+ cannot .*space`))
			s.noteAccepted(session)
			midway += min(len(s.received()[id]), 1)
			s.settle(ctx, accepted...)
		}
		s.settle(ctx, accepted...)
		Expect(midway).To(BeNumerically(">", 0))
	})

	It("send nothing from a store that is damaged, and leave it as it is", func(ctx SpecContext) {
		Expect(finished(s.command(ctx, "", startOrder("one", "--detach")...))).To(gexec.Exit(0))
		whole, err := os.ReadFile(s.store())
		Expect(err).NotTo(HaveOccurred())
		Expect(os.Truncate(s.store(), 5000)).To(Succeed())
		for _, args := range [][]string{startOrder("one"), {"task", "resume", "one"}, {"task", "list"}, {"worker"}} {
			session := finished(s.command(ctx, "", args...))
			Expect(session).To(gexec.Exit(3))
			Expect(session.Err).To(gbytes.Say(`tasks.db is damaged; restore a backup`))
		}
		Expect(s.received()).To(BeEmpty())
		Expect(os.ReadFile(s.store())).To(Equal(whole[:5000]))
		Expect(os.WriteFile(s.store(), whole, 0o600)).To(Succeed())
		s.settle(ctx, "one")
	})
})
