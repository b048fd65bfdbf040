package expr

import (
	"math"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// A user sees one kind of number. Underneath, a whole number is always a CEL int, which is what
// indexes and string functions take, and any other is a double.

func fromFloat(number float64) ref.Val {
	switch {
	case math.IsNaN(number) || math.IsInf(number, 0):
		return types.NewErr("the result is not a finite number")
	case number == math.Trunc(number) && math.Abs(number) <= jsonvalue.MaxExact:
		return types.Int(number)
	default:
		return types.Double(number)
	}
}

// canonical applies the rule to a number that CEL made, and leaves other values alone.
func canonical(value ref.Val) ref.Val {
	switch number := value.(type) {
	case types.Double:
		return fromFloat(float64(number))
	case types.Uint:
		if number <= math.MaxInt64 {
			return types.Int(number)
		}
	}
	return value
}

func toFloat(value ref.Val) (float64, bool) {
	switch number := value.(type) {
	case types.Int:
		return float64(number), true
	case types.Uint:
		return float64(number), true
	case types.Double:
		return float64(number), true
	default:
		return 0, false
	}
}

func toFloats(a, b ref.Val) (x, y float64, ok bool) {
	x, aIsNumber := toFloat(a)
	y, bIsNumber := toFloat(b)
	return x, y, aIsNumber && bIsNumber
}

// arithmetic tries CEL's own operation, which is exact on integers and also serves strings, lists
// and times. Mixed numbers, and integers that overflow, are computed as floats.
func arithmetic[Operand any](symbol string, a, b ref.Val, own func(Operand, ref.Val) ref.Val, float func(x, y float64) float64) ref.Val {
	x, y, areNumbers := toFloats(a, b)
	if operand, ok := a.(Operand); ok && (!areNumbers || a.Type() == types.IntType && b.Type() == types.IntType) {
		if result := own(operand, b); !types.IsError(result) {
			return result
		}
	}
	if !areNumbers {
		return mismatch(symbol, a, b)
	}
	return fromFloat(float(x, y))
}

func add(a, b ref.Val) ref.Val {
	return arithmetic("+", a, b, traits.Adder.Add, func(x, y float64) float64 { return x + y })
}

func subtract(a, b ref.Val) ref.Val {
	return arithmetic("-", a, b, traits.Subtractor.Subtract, func(x, y float64) float64 { return x - y })
}

func multiply(a, b ref.Val) ref.Val {
	return arithmetic("*", a, b, traits.Multiplier.Multiply, func(x, y float64) float64 { return x * y })
}

func remainder(a, b ref.Val) ref.Val {
	if b == types.IntZero {
		return types.NewErr("division by zero")
	}
	return arithmetic("%", a, b, traits.Modder.Modulo, math.Mod)
}

func divide(a, b ref.Val) ref.Val {
	x, y, areNumbers := toFloats(a, b)
	switch {
	case !areNumbers:
		return mismatch("/", a, b)
	case y == 0:
		return types.NewErr("division by zero")
	}
	if whole, ok := a.(types.Int); ok && b.Type() == types.IntType && whole.Modulo(b) == types.IntZero {
		return whole.Divide(b) // exact beyond what a float holds
	}
	return fromFloat(x / y)
}

func mismatch(symbol string, a, b ref.Val) ref.Val {
	return types.NewErr("cannot compute %s %s %s", typeName(a), symbol, typeName(b))
}

func typeName(value ref.Val) string {
	if _, isNumber := toFloat(value); isNumber {
		return "number"
	}
	switch value.Type() {
	case types.NullType:
		return "null"
	case types.TimestampType:
		return "timestamp"
	case types.DurationType:
		return "duration"
	default:
		return value.Type().TypeName()
	}
}
