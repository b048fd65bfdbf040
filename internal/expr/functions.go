package expr

import (
	"cmp"
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// No source can spell these names; rewrite puts in the calls.
const (
	ownPrefix         = "@own:" // the function ownPrefix+name replaces CEL's function name
	canonicalFunction = "@canonical"
	inOrderFunction   = "@inOrder"
)

func functions() []cel.EnvOption {
	one := []*cel.Type{cel.DynType}
	options := []cel.EnvOption{
		binary(ownPrefix+operators.Add, add),
		binary(ownPrefix+operators.Subtract, subtract),
		binary(ownPrefix+operators.Multiply, multiply),
		binary(ownPrefix+operators.Divide, divide),
		binary(ownPrefix+operators.Modulo, remainder),
		binary(ownPrefix+operators.Less, comparison("<", func(order int) bool { return order < 0 })),
		binary(ownPrefix+operators.LessEquals, comparison("<=", func(order int) bool { return order <= 0 })),
		binary(ownPrefix+operators.Greater, comparison(">", func(order int) bool { return order > 0 })),
		binary(ownPrefix+operators.GreaterEquals, comparison(">=", func(order int) bool { return order >= 0 })),
		binary(ownPrefix+"@sortByAssociatedKeys", sortByKeys),
		unary(ownPrefix+"sort", func(list ref.Val) ref.Val { return sortByKeys(list, list) }),
		unary(ownPrefix+"string", toString),
		unary(ownPrefix+"type", typeOf),
		unary(canonicalFunction, canonical),
		unary(inOrderFunction, inOrder),
		cel.Function("sum", cel.Overload("sum", one, cel.DynType), cel.MemberOverload("list_sum", one, cel.DynType),
			cel.SingletonUnaryBinding(sum)),
	}
	// CEL defines these for doubles alone.
	for name, onInteger := range map[string]func(ref.Val) ref.Val{
		"math.ceil": canonical, "math.floor": canonical, "math.round": canonical, "math.trunc": canonical,
		"math.isFinite": always(types.True), "math.isInf": always(types.False), "math.isNaN": always(types.False),
	} {
		overload := cel.Overload(name+"_int", []*cel.Type{cel.IntType}, cel.DynType, cel.UnaryBinding(onInteger))
		options = append(options, cel.Function(name, overload))
	}
	return options
}

func unary(name string, function func(ref.Val) ref.Val) cel.EnvOption {
	return cel.Function(name, cel.Overload(name, []*cel.Type{cel.DynType}, cel.DynType), cel.SingletonUnaryBinding(function))
}

func binary(name string, function func(a, b ref.Val) ref.Val) cel.EnvOption {
	overload := cel.Overload(name, []*cel.Type{cel.DynType, cel.DynType}, cel.DynType)
	return cel.Function(name, overload, cel.SingletonBinaryBinding(function))
}

func always(result ref.Val) func(ref.Val) ref.Val {
	return func(ref.Val) ref.Val { return result }
}

// comparison is CEL's own, with an error that names the types.
func comparison(symbol string, holds func(order int) bool) func(a, b ref.Val) ref.Val {
	return func(a, b ref.Val) ref.Val {
		if order, ok := compare(a, b); ok {
			return types.Bool(holds(order))
		}
		return mismatch(symbol, a, b)
	}
}

func compare(a, b ref.Val) (order int, ok bool) {
	comparer, ok := a.(traits.Comparer)
	if !ok {
		return 0, false
	}
	result, ok := comparer.Compare(b).(types.Int)
	return int(result), ok
}

func sum(value ref.Val) ref.Val {
	list, ok := value.(traits.Lister)
	if !ok {
		return types.NewErr("sum needs a list, got %s", typeName(value))
	}
	var total ref.Val = types.IntZero
	for items := list.Iterator(); items.HasNext() == types.True && !types.IsError(total); {
		total = add(total, items.Next())
	}
	return total
}

// sortByKeys is stable, and unlike CEL's own it takes whole and other numbers together.
func sortByKeys(values, keys ref.Val) ref.Val {
	valueList, isList := values.(traits.Lister)
	keyList, areKeys := keys.(traits.Lister)
	if !isList || !areKeys {
		return types.NewErr("cannot sort a %s", typeName(values))
	}
	type entry struct{ key, value ref.Val }
	entries := make([]entry, size(values))
	for i := range entries {
		entries[i] = entry{keyList.Get(types.Int(i)), valueList.Get(types.Int(i))}
		if _, ok := compare(entries[0].key, entries[i].key); !ok {
			return mismatch("<", entries[0].key, entries[i].key)
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		order, _ := compare(a.key, b.key)
		return order
	})
	sorted := make([]ref.Val, len(entries))
	for i, entry := range entries {
		sorted[i] = entry.value
	}
	return types.NewRefValList(adapter{}, sorted)
}

// inOrder gives a loop over a map its keys, sorted.
func inOrder(value ref.Val) ref.Val {
	switch value := value.(type) {
	case traits.Lister:
		return value
	case traits.Mapper:
		keys := make([]ref.Val, 0, size(value))
		for all := value.Iterator(); all.HasNext() == types.True; {
			keys = append(keys, all.Next())
		}
		slices.SortFunc(keys, func(a, b ref.Val) int {
			order, _ := compare(a, b)
			return cmp.Or(cmp.Compare(typeName(a), typeName(b)), order)
		})
		return types.NewRefValList(adapter{}, keys)
	default:
		return types.NewErr("cannot loop over %s", typeName(value))
	}
}

// toString writes a value as a template would.
func toString(value ref.Val) ref.Val {
	switch value.(type) {
	case types.Double, traits.Lister, traits.Mapper:
		converted, err := toJSON(value)
		if err != nil {
			return types.WrapErr(err)
		}
		return types.String(jsonvalue.Text(converted))
	default:
		return value.ConvertToType(types.StringType)
	}
}

func typeOf(value ref.Val) ref.Val {
	if _, isNumber := toFloat(value); isNumber {
		return types.DoubleType
	}
	return value.ConvertToType(types.TypeType)
}

// typeNamed returns what a name means in "type(x) == name", or nil.
func typeNamed(name string) ref.Val {
	switch name {
	case "number", "int", "uint", "double":
		return types.DoubleType
	case "bool":
		return types.BoolType
	case "string":
		return types.StringType
	case "list":
		return types.ListType
	case "map":
		return types.MapType
	case "null_type":
		return types.NullType
	default:
		return nil
	}
}
