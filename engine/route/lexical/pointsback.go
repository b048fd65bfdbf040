package lexical

// PointsBack reports whether a request leaves out what an earlier one said, as "the same, but for Shanghai" does.
func PointsBack(request string) bool { return isFollowUp(request) }
