package route

import (
	"context"
	"slices"

	"github.com/skilldrill/skilldrill/engine/route/semantic"
)

// sameVector is the likeness from which two vectors differ only as one model's do from call to call.
const sameVector = 0.999

// probeTexts are about nothing that a skill is likely to do. Their vectors show what all texts have
// in common for a model, and whether the model behind a name has changed.
func probeTexts() []string {
	return []string{
		"That was rather unexpected, all things considered.",
		"A heron stood motionless among the reeds.",
		"Would you mind having a look at this for me?",
		"The third chapter is shorter than the second.",
		"Granite weathers more slowly than limestone.",
		"Nobody had mentioned it before Thursday.",
		"Why do some people prefer the other one?",
		"Her uncle once kept bees behind the barn.",
		"Please go ahead with whatever comes next.",
		"Every prime above two is odd.",
		"The curtains were a faded shade of green.",
		"I am wondering whether there is a way to do that.",
		"Sailors used to mend their own nets.",
		"It depends on several things, as usual.",
		"The violins came in half a bar late.",
		"Something of this kind: it does one thing or another.",
	}
}

// probes come before any other vector, since they decide whether the store can be trusted.
func (e *Embedder) probes(ctx context.Context) ([]Vector, error) {
	return e.probing.get(ctx, func() ([]Vector, error) {
		texts := prefixed(e.settings.QueryPrefix, probeTexts())
		fresh, err := e.ask(ctx, texts, func(map[string]Vector) {})
		if err != nil && !e.offline {
			return nil, err
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		var now, before []Vector
		for _, text := range texts {
			now = append(now, fresh[text])
			if vector, ok := e.stored(text); ok {
				before, e.size = append(before, vector), len(vector.Values)
			}
		}
		switch {
		case e.offline && len(before) < len(texts):
			return nil, errNoVector
		case e.offline || slices.EqualFunc(before, now, alike):
			e.use.Unchecked = e.offline
			return before, nil
		case e.store != nil:
			if e.use.Stale, e.storeErr = e.store.Clear(); e.storeErr == nil {
				e.storeErr = e.store.Put(fresh)
			}
		}
		return now, nil
	})
}

func alike(a, b Vector) bool {
	return a.Served == b.Served && semantic.Cosine(a.Values, b.Values) >= sameVector
}

func prefixed(prefix string, texts []string) []string {
	all := make([]string, len(texts))
	for i, text := range texts {
		all[i] = prefix + text
	}
	return all
}
