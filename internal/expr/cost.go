package expr

import (
	"errors"

	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// costLimit bounds one evaluation. A unit is about one operation, one item or ten bytes of text.
const costLimit = 2_000_000

var errTooCostly = errors.New("the expression costs too much to evaluate")

// callCost charges a call for the size of what it reads and makes. CEL's own prices need its type checker.
type callCost struct{}

func (callCost) CallCost(function, _ string, args []ref.Val, result ref.Val) *uint64 {
	cost := uint64(1)
	_, makesList := result.(traits.Lister)
	switch {
	case function == ownPrefix+operators.Add && makesList: // map and filter append; the left side is not copied
		cost += weight(args[1])
	case function == "size" || function == inOrderFunction:
	case function == operators.In && args[1].Type() == types.MapType:
	default:
		cost += weight(result)
		for _, arg := range args {
			cost += weight(arg)
		}
	}
	return &cost
}

func weight(value ref.Val) uint64 {
	switch value := value.(type) {
	case types.String:
		return uint64(len(value)) / 10
	case types.Bytes:
		return uint64(len(value)) / 10
	default:
		return uint64(size(value))
	}
}

// size is zero for a value that has none.
func size(value ref.Val) int {
	sizer, ok := value.(traits.Sizer)
	if !ok {
		return 0
	}
	count, _ := sizer.Size().(types.Int)
	return int(count)
}
