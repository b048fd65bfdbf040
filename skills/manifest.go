package skills

// Manifest is the part of a skill's definition that routing does not need.
type Manifest struct{}
