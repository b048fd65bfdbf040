package golden

import (
	"slices"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/skills"
)

// OwnCatalogue reports whether the case is offered its own skills in place of the project's.
func (c *Case) OwnCatalogue() bool { return c.Context != nil && len(c.Context.Skills) > 0 }

// ownCatalogue reads the skills of one case, in the order written: names of the project's, or whole definitions.
func (l *loader) ownCatalogue(written []*document.Node) (listings []skills.Listing, borrowed []string) {
	for _, node := range written {
		var skill *skills.Skill
		if node.Kind == document.Map {
			l.BringsSkills = true
			read, mistakes := skills.ReadInline(node)
			skill, l.problems = read, append(l.problems, mistakes...)
		} else if names := l.skillSet("skills", []*document.Node{node}); len(names) == 1 {
			if skill = l.labels.catalogue.Find(names[0]); skill == nil {
				l.problems.Addf(node.At, "skills: %s is always a possible answer, and no skill to offer", skills.NoSkill)
			}
			borrowed = append(borrowed, names[0])
		}
		switch {
		case skill == nil:
		case skill.Hidden:
			l.problems.Addf(node.At, "skills: %s is hidden from routing, so it cannot be offered", skill.Name)
		case slices.ContainsFunc(listings, func(other skills.Listing) bool { return other.Name == skill.Name }):
			l.problems.Addf(node.At, "skills: %s is given twice", skill.Name)
		default:
			listings = append(listings, skill.Listing)
		}
	}
	return listings, borrowed
}

// among has labels name the case's own skills, if it has any, until the returned function is called.
func (l *loader) among(c *Case) (restore func()) {
	project := l.labels
	if c.OwnCatalogue() {
		own := &skills.Catalogue{}
		for _, listing := range c.Context.Skills {
			_ = own.Add(&skills.Skill{Listing: listing}) // the names are unique
		}
		l.labels = newLabels(own)
	}
	return func() { l.labels = project }
}

// Over returns the case with the skills that it borrows taken from another catalogue, where that has them.
func (c *Case) Over(listings []skills.Listing) *Case {
	if len(c.Borrowed) == 0 {
		return c
	}
	other, context := *c, *c.Context
	other.Context, context.Skills = &context, slices.Clone(context.Skills)
	for _, listing := range listings {
		if slices.Contains(c.Borrowed, listing.Name) {
			context.Skills[slices.IndexFunc(context.Skills, func(own skills.Listing) bool { return own.Name == listing.Name })] = listing
		}
	}
	return &other
}
