package faults

// MissingField removes a field of an object.
type MissingField struct{ Target }

func (*MissingField) damage(at place) bool {
	if at.object != nil {
		at.remove()
	}
	return at.object != nil
}
