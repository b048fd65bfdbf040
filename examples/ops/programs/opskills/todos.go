package main

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	todoMarker = regexp.MustCompile(`(?i)^(?:- )?(?:(?:todo|action(?: item)?|待办)\s*[:：]|\[ \])\s*`)
	// An owner is a capitalised name of up to three words, so "Prices in May will rise" is no promise.
	promise  = regexp.MustCompile(`^(?:The )?([A-Z][\w-]*(?: [A-Z][\w-]*| team){0,2}) (?:will|must|needs to) (.+)|^(\p{Han}{2,8}?)负责(.+)`)
	pronoun  = regexp.MustCompile(`^(?:It|This|That|There)$`)
	deadline = regexp.MustCompile(`,? (?:by|before) (\d{4}-\d{2}-\d{2}|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|tomorrow)` +
		`|在?(下?周[一二三四五六日]|明天|\d{1,2}月\d{1,2}日)之?前`)
)

type todosInput struct {
	Content string `json:"content"`
}

type todosOutput struct {
	Todos []todo `json:"todos"`
}

type todo struct {
	Task  string `json:"task"`
	Owner string `json:"owner,omitempty"`
	Due   string `json:"due,omitempty"`
}

// extractTodos finds the sentences that are marked as to-dos, or in which someone takes on a task.
func extractTodos(in todosInput) (todosOutput, error) {
	todos := []todo{}
	for _, sentence := range sentencesOf(in.Content) {
		found := todo{Task: todoMarker.ReplaceAllString(sentence, "")}
		if match := promise.FindStringSubmatch(found.Task); match != nil && !pronoun.MatchString(match[1]) {
			found.Owner, found.Task = cmp.Or(match[1], match[3]), cmp.Or(match[2], match[4])
		} else if !todoMarker.MatchString(sentence) {
			continue
		}
		if match := deadline.FindStringSubmatch(found.Task); match != nil {
			found.Due, found.Task = cmp.Or(match[1], match[2]), strings.Replace(found.Task, match[0], "", 1)
		}
		if found.Task = strings.TrimRight(found.Task, ".!。！"); found.Task != "" {
			todos = append(todos, found)
		}
	}
	return todosOutput{todos}, nil
}
