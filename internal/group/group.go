// Package group puts together the items of a list that are alike.
package group

// By returns the items that share a key. Groups, and the items within each, keep the order of the list.
func By[Item any, Key comparable](items []Item, keyOf func(Item) Key) (groups [][]Item) {
	places := make(map[Key]int, len(items))
	for _, item := range items {
		key := keyOf(item)
		if place, known := places[key]; known {
			groups[place] = append(groups[place], item)
		} else {
			places[key] = len(groups)
			groups = append(groups, []Item{item})
		}
	}
	return groups
}
