package expr

import (
	"errors"
	"fmt"
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/decls"
	celfunctions "cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

const (
	// costLimit bounds one evaluation. A unit is about one operation, one item or ten bytes of text.
	costLimit    = 2_000_000
	bytesPerUnit = 10

	// maxExpansion bounds the bytes that one call could write, or the pairs that it could compare, at worst.
	maxExpansion = 256 << 20
)

var errTooCostly = errors.New(
	"the expression costs too much to evaluate; give it less data, or move the work into a skill")

// callCost charges a call for the size of what it reads and makes. CEL's own prices need its type checker.
type callCost struct{}

func (callCost) CallCost(function, _ string, args []ref.Val, result ref.Val) *uint64 {
	var s costCounter
	_, makesList := result.(traits.Lister)
	switch {
	case function == "size" || function == inOrderFunction:
	case function == operators.In && args[1].Type() == types.MapType:
	case function == canonicalFunction:
		s.add(result)
	case function == ownPrefix+operators.Add && makesList: // map and filter append; the left side is not copied
		s.add(args[1])
	default:
		s.add(result)
		for _, arg := range args {
			s.add(arg)
		}
	}
	cost := s.units + 1
	return &cost
}

// costCounter counts values with all that they hold, because a list that holds another twice is cheap
// to build but dear to compare or write out. It stops at the limit.
type costCounter struct{ units uint64 }

func (s *costCounter) add(value any) {
	if s.units > costLimit {
		return
	}
	switch value := value.(type) {
	case string:
		s.units += uint64(len(value)) / bytesPerUnit
	case types.String:
		s.units += uint64(len(value)) / bytesPerUnit
	case types.Bytes:
		s.units += uint64(len(value)) / bytesPerUnit
	case *types.Optional:
		if value.HasValue() {
			s.add(value.GetValue())
		}
	case []any:
		for _, item := range value {
			s.addItem(item)
		}
	case map[string]any:
		for _, item := range value {
			s.addItem(item)
		}
	case traits.Lister:
		for i := range size(value) {
			s.addItem(value.Get(types.Int(i)))
		}
	case traits.Mapper:
		if native, ok := value.Value().(map[string]any); ok {
			s.add(native)
			return
		}
		for keys := value.Iterator(); keys.HasNext() == types.True; {
			s.addItem(value.Get(keys.Next()))
		}
	}
}

func (s *costCounter) addItem(item any) {
	s.units++
	s.add(item)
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

// guardExpansion replaces a function that goes through one operand for each part of its first. A call is
// charged only after it has run, which for these could be minutes later, or after memory has run out.
func guardExpansion(function *decls.FunctionDecl, repeated int) (cel.EnvOption, error) {
	bindings, err := function.Bindings()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(bindings, func(binding *celfunctions.Overload) bool { return binding.Operator == function.Name() })
	if i < 0 {
		return nil, fmt.Errorf("%s has no implementation", function.Name())
	}
	guarded := func(args ...ref.Val) ref.Val {
		if repeated < len(args) && (size(args[0])+1)*size(args[repeated]) > maxExpansion {
			return types.WrapErr(errTooCostly)
		}
		switch call := bindings[i]; {
		case call.Unary != nil && len(args) == 1:
			return call.Unary(args[0])
		case call.Binary != nil && len(args) == 2:
			return call.Binary(args[0], args[1])
		default:
			return call.Function(args...)
		}
	}
	name := ownPrefix + function.Name()
	return cel.Function(name, cel.Overload(name, nil, cel.DynType), cel.SingletonFunctionBinding(guarded)), nil
}
