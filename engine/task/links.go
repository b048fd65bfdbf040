package task

import (
	"cmp"
	"fmt"
)

// CheckLinks refuses a stored program whose nodes form no tree, which the reducer would walk for ever.
func (p *Program) CheckLinks() error {
	exists := func(i int) bool { return i >= 0 && i < len(p.Nodes) }
	reached := map[int]bool{0: true}
	for i, node := range p.Nodes {
		if node.Item != nil || node.Unwinds || node.IsLoop() && len(node.Children) > 0 {
			return fmt.Errorf("step %q is one that only a running task can add", node.ID)
		}
		for _, link := range append([]int{node.Next, node.Fallback, cmp.Or(node.Undo, None)}, node.Children...) {
			if link != None && (!exists(link) || reached[link]) {
				return fmt.Errorf("step %q leads to a step that is missing, or already reached", node.ID)
			}
			reached[link] = true
		}
		for above, depth := i, 0; above != None; above, depth = p.Nodes[above].Parent, depth+1 {
			if !exists(above) || depth == len(p.Nodes) {
				return fmt.Errorf("step %q lies within a missing step, or within itself", node.ID)
			}
		}
	}
	return nil
}
