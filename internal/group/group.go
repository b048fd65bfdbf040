// Package group puts together the items of a list that are alike.
package group

// By returns the items that share a key. Groups, and the items within each, keep the order of the list.
func By[Item any, Key comparable](items []Item, keyOf func(Item) Key) (groups [][]Item) {
	places := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	return groups
}
