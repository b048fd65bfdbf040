//go:build unix

package harness_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness"
)

func BenchmarkCalibrateGrowth(b *testing.B) {
	benchmarkGrowth(b, harness.Request{OnlyRanking: true}, func(plan *harness.Plan) {
		Expect(plan.Calibrate(b.Context())).To(ConsistOf(HaveField("Threshold", Not(BeNil()))))
	})
}

func BenchmarkChangedGrowth(b *testing.B) {
	benchmarkGrowth(b, harness.Request{Changed: "HEAD"}, func(plan *harness.Plan) {
		Expect(plan.Run.Selection.Changed.Skills).To(ConsistOf("skill-0"))
		Expect(plan.Run.Unasked).NotTo(BeEmpty())
		Expect(harness.Run(b.Context(), plan, harness.Hooks{})).NotTo(BeNil())
	})
}

// benchmarkGrowth compares the CPU of a small project with that of one with ten times the skills. The large one has
// as many cases in all, or as many for each skill.
func benchmarkGrowth(b *testing.B, request harness.Request, carryOut func(*harness.Plan)) {
	RegisterTestingT(b)
	const skills, cases = 100, 1000
	dirs := []string{
		writeEditedRepository(b, skills, cases),
		writeEditedRepository(b, 10*skills, cases),
		writeEditedRepository(b, 10*skills, 10*cases),
	}
	cpu := make([]float64, len(dirs))
	for b.Loop() {
		for i, dir := range dirs {
			b.Chdir(dir)
			before := cpuSeconds()
			plan, err := harness.NewPlan(b.Context(), request, func(string) string { return "" }, time.Now())
			Expect(err).NotTo(HaveOccurred())
			carryOut(plan)
			plan.Close()
			cpu[i] += cpuSeconds() - before
		}
	}
	b.ReportMetric(cpu[0]/float64(b.N), "small-cpu-s")
	b.ReportMetric(cpu[1]/cpu[0], "skills-ratio")
	b.ReportMetric(cpu[2]/cpu[0], "both-ratio")
}

// writeEditedRepository commits skills and cases of made-up words, some far commoner than others, and edits one skill.
func writeEditedRepository(b *testing.B, skills, cases int) string {
	dir, random := b.TempDir(), rand.New(rand.NewPCG(1, 1))
	write := func(path, text string) {
		Expect(os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o755)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, path), []byte(text), 0o644)).To(Succeed())
	}
	frequency := rand.NewZipf(random, 1.1, 30, 20_000)
	words := func(count int) (made []string) {
		const consonants, vowels = "bdfgklmnprstvz", "aeiou"
		for range count {
			var word []byte
			for rest := int(frequency.Uint64()) + 100; rest > 0; rest /= len(consonants) * len(vowels) {
				word = append(word, consonants[rest/len(vowels)%len(consonants)], vowels[rest%len(vowels)])
			}
			made = append(made, string(word))
		}
		return made
	}
	described := make([][]string, skills)
	describe := func(skill int, more string) {
		const format = "---\nname: skill-%d\ndescription: %s%s\n---\nSteps\n"
		write(fmt.Sprintf("skills/skill-%d/SKILL.md", skill), fmt.Sprintf(format, skill, strings.Join(described[skill], " "), more))
	}
	for skill := range skills {
		described[skill] = words(30)
		describe(skill, "")
	}
	var lines strings.Builder
	for i := range cases {
		input, expect := words(4), "no_skill"
		if skill, from := random.IntN(skills), random.IntN(20); i%5 > 0 {
			input, expect = append(input, described[skill][from:from+7]...), fmt.Sprint("skill-", skill)
		}
		fmt.Fprintf(&lines, "{\"input\": %q, \"expect\": %q}\n", strings.Join(input, " "), expect)
	}
	write("cases.jsonl", lines.String())
	write("skilldrill.yaml", "skills: [skills]\ncases: [cases.jsonl]\n")
	for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm first"} {
		Expect(exec.CommandContext(b.Context(), "git", append([]string{"-C", dir}, strings.Fields(args)...)...).Run()).To(Succeed())
	}
	describe(0, " and more")
	return dir
}

// cpuSeconds includes git's.
func cpuSeconds() (total float64) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		Expect(syscall.Getrusage(who, &usage)).To(Succeed())
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
	}
	return total
}
