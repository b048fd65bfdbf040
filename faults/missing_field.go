package faults

// MissingField removes a field of an object.
type MissingField struct{ Target }

func (*MissingField) damage(at place) bool {
	if at.remove != nil {
		at.remove()
	}
	return at.remove != nil
}
