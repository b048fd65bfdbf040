package record

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	var shard Shard
	shard.Index, _ = strconv.Atoi(index)
	shard.Count, _ = strconv.Atoi(count)
	if shard.Index < 1 || shard.Index > shard.Count {
		return Shard{}, fmt.Errorf("%q is not a shard; write I/N with I from 1 to N, such as 2/4", text)
	}
	return shard, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Take returns the shard's part of the cases. Parts differ by one case at most, whatever the order given.
func (s Shard) Take(cases []golden.Case) []golden.Case {
	byID := slices.SortedFunc(slices.Values(cases), func(a, b golden.Case) int { return strings.Compare(a.ID, b.ID) })
	var taken []golden.Case
	for i := s.Index - 1; i < len(byID); i += s.Count {
		taken = append(taken, byID[i])
	}
	SortCases(taken)
	return taken
}

// SortCases puts cases in the order of a record: that of their files.
func SortCases(cases []golden.Case) {
	slices.SortFunc(cases, func(a, b golden.Case) int {
		return cmp.Or(strings.Compare(a.Source.Path, b.Source.Path), cmp.Compare(a.Source.Line, b.Source.Line), strings.Compare(a.ID, b.ID))
	})
}

// Merge joins every shard of one run. names[i] is what to call shards[i] in an error.
func Merge(shards []*Run, names []string) (*Run, error) {
	first := shards[0]
	merged := &Run{Header: first.Header, Unasked: first.Unasked, End: &End{}}
	merged.Selection.Shard, merged.Resumed = Shard{}, 0
	var problems problem.List
	given := map[int]string{}
	for i, run := range shards {
		at, shard := problem.Position{Path: names[i]}, run.Selection.Shard
		switch difference := run.Inputs.Difference(first.Inputs); {
		case shard.Count == 0:
			problems.Addf(at, "not a shard: it was run without --shard")
		case difference != "":
			problems.Addf(at, "belongs to another run than %s: the %s differ", names[0], difference)
		case shard.Count != first.Selection.Shard.Count:
			problems.Addf(at, "is shard %s, but %s is shard %s", shard, names[0], first.Selection.Shard)
		case !reflect.DeepEqual(run.Gates, first.Gates) || !reflect.DeepEqual(run.Baseline, first.Baseline):
			problems.Addf(at, "belongs to another run than %s: the thresholds or baselines differ", names[0])
		case given[shard.Index] != "":
			problems.Addf(at, "is shard %s, and so is %s", shard, given[shard.Index])
		case run.Unfinished() != "":
			given[shard.Index] = names[i]
			problems.Addf(at, "shard %s is unfinished (%s); finish it with --resume", shard, run.Unfinished())
		default:
			given[shard.Index] = names[i]
			merged.absorb(run)
		}
	}
	const mostNamed = 10
	for index, count := 1, first.Selection.Shard.Count; index <= count && len(problems) < len(shards)+mostNamed; index++ {
		if given[index] == "" {
			problems.Addf(problem.Position{}, "shard %d/%d is missing", index, count)
		}
	}
	SortCases(merged.Cases)
	return merged, problems.Err()
}

func (r *Run) absorb(shard *Run) {
	r.Cases = append(r.Cases, shard.Cases...)
	r.Trials = append(r.Trials, shard.Trials...)
	r.Resumed += shard.Resumed
	r.End.Judge.Add(shard.End.Judge)
	for model, use := range shard.End.Vectors {
		r.End.AddVectors(model, use)
	}
	if shard.Started.Before(r.Started) {
		r.Started = shard.Started
	}
	if shard.End.Ended.After(r.End.Ended) {
		r.End.Ended = shard.End.Ended
	}
}
