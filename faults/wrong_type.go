package faults

// WrongType turns text into a number, and any other value but null into text.
// It takes the whole reply only if that is a lone value.
type WrongType struct{ Target }

func (*WrongType) damage(at place) bool {
	switch at.value.(type) {
	case nil:
		return false
	case string:
		at.set(12345.0)
		return true
	case map[string]any, []any:
		if len(at.path) == 0 {
			return false
		}
	}
	at.set("wrong type")
	return true
}
