package services_test

import (
	"runtime"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Outside the checkout", Label("dist"), func() {
	const toVerdict = `mkdir fresh; cd fresh; "$1" --version; "$1" init; "$1" run`

	Describe("the host's archive", Ordered, func() {
		const name = "skilldrill_v1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH
		var checkout, dist string
		BeforeAll(func() {
			checkout, dist = addressOf("SKILLDRILL_TEST_CHECKOUT"), GinkgoT().TempDir()
			shell(checkout, `make dist DIST="$1" VERSION=v1.2.3 PLATFORMS="$2"`, dist, runtime.GOOS+"/"+runtime.GOARCH)
		})
		unpacked := func() string {
			dir := GinkgoT().TempDir()
			shell(dir, `(cd "$1"; sha256sum --check checksums.txt); tar -xzf "$1/$2.tar.gz"`, dist, name)
			return dir + "/" + name
		}

		It("gets from init to a verdict, and pins its workflows to its own version", func() {
			dir := unpacked()
			Expect(shell(dir, toVerdict+`; "$1" init --ci drift; cat .github/workflows/*`, dir+"/skilldrill")).To(
				And(HavePrefix("skilldrill version v1.2.3 "), ContainSubstring("\nPASS: "), ContainSubstring("/skilldrill@v1.2.3\n")))
		})

		It("carries the licences of Unicode, Go and every module in the binary", func() {
			dir := unpacked()
			Expect(dir + "/licenses/skilldrill/engine/route/lexical/LICENSE-UNICODE").To(BeARegularFile())
			Expect(dir + "/licenses/go/LICENSE").To(BeARegularFile())
			Expect(shell(dir, `go version -m skilldrill | awk '$1 == "dep" { print $2 }' | while read -r m; do ls -d "licenses/$m"; done`)).To(ContainSubstring("spf13/cobra"))
		})

		It("is what the action takes for a release, unless its checksum differs", func() {
			released := func(from string) *job {
				j := newJob()
				shell(string(j.project), `"$1" init`, j.context["inputs.binary"])
				j.context["inputs.binary"], j.context["github.action_ref"], j.env["RELEASE"] = "", "v1.2.3", from
				j.env["GITHUB_ACTION_PATH"] = GinkgoT().TempDir() // with no source to build
				j.env["RUNNER_ARCH"] = map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH]
				shell(checkout, `cp -R .github "$1"`, j.env["GITHUB_ACTION_PATH"])
				return j
			}
			Expect(released(dist).use(nil)).To(BeZero())
			damaged := GinkgoT().TempDir()
			shell(damaged, `cp "$1"/* .; echo >>"$2.tar.gz"`, dist, name)
			j := released(damaged)
			Expect(j.use(nil)).To(Equal(1))
			Expect(j.log).To(ContainSubstring("does not match its checksum"))
		})
	})

	It("a binary built from a clone gets from init to a verdict", func() {
		dir := GinkgoT().TempDir()
		shell(dir, `git clone --quiet "file://$1" clone; CGO_ENABLED=0 go build -C clone -trimpath -buildvcs=true -o ../skilldrill ./cmd/skilldrill; rm -rf clone`, addressOf("SKILLDRILL_TEST_CHECKOUT"))
		Expect(shell(dir, toVerdict, dir+"/skilldrill")).To(And(HavePrefix("skilldrill version v"), ContainSubstring("\nPASS: ")))
	})
})
