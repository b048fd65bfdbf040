package stage

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// buckets is how finely users are divided.
const buckets = 1_000_000

// Rollout says who gets a canary: those who meet every condition that is set.
type Rollout struct {
	Share *golden.Threshold `json:"share,omitempty"`
	// Where gives each attribute the values that it may have.
	Where map[string][]string `json:"where,omitempty"`
}

// Audience is whom a request is for.
type Audience struct {
	User       string            `json:"user,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
}

// Profile is the audience as conditions on visibility read it. It is nil for nobody.
func (a Audience) Profile() map[string]any {
	if a.User == "" && len(a.Attributes) == 0 {
		return nil
	}
	profile := map[string]any{}
	for name, value := range a.Attributes {
		profile[name] = value
	}
	if a.User != "" {
		profile["user"] = a.User
	}
	return profile
}

// WithInput adds the top-level fields of a task's input as attributes, where none of that name is given.
func (a Audience) WithInput(input map[string]any) Audience {
	attributes := map[string]string{}
	for name, value := range input {
		switch value.(type) {
		case nil, map[string]any, []any:
		default:
			attributes[name] = jsonvalue.Text(value)
		}
	}
	maps.Copy(attributes, a.Attributes)
	return Audience{User: a.User, Attributes: attributes}
}

// Includes depends only on the user and the version, so a user stays in a canary as its share grows,
// and the same users are not the first to try everything. A share takes no request that has no user.
func (r *Rollout) Includes(canary kept.Key, audience Audience) bool {
	if r == nil || r.Share == nil && len(r.Where) == 0 {
		return false
	}
	for name, values := range r.Where {
		if value, given := audience.Attributes[name]; !given || !slices.Contains(values, value) {
			return false
		}
	}
	if r.Share == nil || r.Share.Compare(1, 1) == 0 {
		return true
	}
	sum := sha256.Sum256([]byte(canary.String() + "\x00" + audience.User))
	return audience.User != "" && r.Share.Compare(int(binary.BigEndian.Uint64(sum[:])%buckets), buckets) < 0
}

// Widens reports whether it takes a request that an earlier rollout of the same version left out.
func (r *Rollout) Widens(earlier *Rollout) bool {
	if earlier == nil {
		return true
	}
	for name, values := range earlier.Where {
		isNew := func(value string) bool { return !slices.Contains(values, value) }
		if now, kept := r.Where[name]; !kept || slices.ContainsFunc(now, isNew) {
			return true
		}
	}
	return earlier.Share != nil && (r.Share == nil || r.Share.Float() > earlier.Share.Float())
}

func (r *Rollout) String() string {
	if r == nil {
		return ""
	}
	who := "requests"
	if r.Share != nil {
		who = r.Share.String() + " of users"
	}
	var conditions []string
	for _, name := range slices.Sorted(maps.Keys(r.Where)) {
		conditions = append(conditions, name+"="+strings.Join(r.Where[name], ","))
	}
	if len(conditions) == 0 {
		return who
	}
	return who + " with " + strings.Join(conditions, " and ")
}
