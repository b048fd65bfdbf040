package goldenset_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/skilldrill/skilldrill/harness/goldenset"
)

// byName picks every skill whose name is in the request.
func byName(_ context.Context, request goldenset.Request) (answer goldenset.Answer, _ error) {
	for _, skill := range request.Skills {
		if strings.Contains(request.Input, skill.Name) {
			answer.Skills = append(answer.Skills, skill.Name)
		}
	}
	return answer, nil
}

func refund(_ context.Context, input map[string]any) (any, error) {
	price := input["price"].(float64) // the input schema has been checked
	return map[string]any{"amount": price - 2}, nil
}

func ExampleRun() {
	defer os.RemoveAll("testdata/shop/.skilldrill")
	result, err := goldenset.Run(context.Background(), goldenset.Options{
		Project:     "testdata/shop",
		Router:      byName,
		Functions:   map[string]goldenset.Function{"refund": refund},
		MinAccuracy: "90%",
	})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(result.Verdict)
	fmt.Println(result.Gates[0])
	// Output:
	// fail
	// fail: router accuracy: 80.0% (4/5), needs at least 90%
}

func ExampleCaseIDs() {
	fmt.Println(goldenset.CaseIDs(context.Background(), goldenset.Options{Project: "testdata/shop", IDs: []string{"refund:*"}}))
	// Output: [refund:fee] <nil>
}
