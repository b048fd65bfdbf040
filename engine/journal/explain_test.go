package journal

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It("An error of the file is explained once, however often it is passed on", func() {
	store := &Store{path: "tasks.db"}
	once := store.explain(errDamaged)
	Expect(store.explain(once)).To(And(MatchError(once.Error()), MatchError(errDamaged)))
})
