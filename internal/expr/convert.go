package expr

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// adapter shows JSON values to CEL without copying them.
type adapter struct{}

func (a adapter) NativeToValue(value any) ref.Val {
	switch native := value.(type) {
	case ref.Val:
		return native
	case float64:
		return fromFloat(native)
	case json.Number:
		return fromDigits(native)
	case []any:
		return types.NewDynamicList(a, value)
	case map[string]any:
		return types.NewStringInterfaceMap(a, native)
	default:
		return types.DefaultTypeAdapter.NativeToValue(value)
	}
}

func fromDigits(number json.Number) ref.Val {
	if whole, err := number.Int64(); err == nil {
		return types.Int(whole)
	}
	if whole, err := strconv.ParseUint(number.String(), 10, 64); err == nil {
		return types.Uint(whole)
	}
	approximate, _ := number.Float64() // out of range is infinite, which fromFloat refuses
	return fromFloat(approximate)
}

// toJSON converts a result of CEL.
func toJSON(value ref.Val) (any, error) {
	c := converter{budget: costLimit}
	return c.convert(value)
}

// converter has a budget because a list that holds another twice is cheap to build and dear to write out.
type converter struct{ budget int }

func (c *converter) convert(value ref.Val) (any, error) {
	if c.budget--; c.budget < 0 {
		return nil, errTooCostly
	}
	switch value := value.(type) {
	case types.Null:
		return nil, nil
	case types.Bool:
		return bool(value), nil
	case types.String:
		c.budget -= int(weight(value))
		return string(value), nil
	case types.Int:
		return jsonvalue.FromInt(int64(value)), nil
	case types.Uint, types.Double:
		return jsonvalue.From(value.Value())
	case types.Bytes:
		return base64.StdEncoding.EncodeToString(value), nil
	case types.Timestamp, types.Duration:
		return c.convert(value.ConvertToType(types.StringType))
	case *types.Optional:
		if !value.HasValue() {
			return nil, nil
		}
		return c.convert(value.GetValue())
	case traits.Lister:
		return c.convertList(value)
	case traits.Mapper:
		return c.convertMap(value)
	case *types.Err:
		return nil, value
	default:
		return nil, fmt.Errorf("a %s is not a JSON value", typeName(value))
	}
}

func (c *converter) convertList(list traits.Lister) (_ any, err error) {
	if size(list) > c.budget {
		return nil, errTooCostly
	}
	items := make([]any, size(list))
	for i := range items {
		if items[i], err = c.convert(list.Get(types.Int(i))); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (c *converter) convertMap(mapper traits.Mapper) (any, error) {
	if untouched, ok := mapper.Value().(map[string]any); ok {
		return untouched, nil
	}
	object := make(map[string]any, size(mapper))
	for keys := mapper.Iterator(); keys.HasNext() == types.True; {
		key := keys.Next()
		name, err := c.convert(key)
		if err != nil {
			return nil, err
		}
		text := jsonvalue.Text(name)
		if _, repeated := object[text]; repeated {
			return nil, fmt.Errorf("two keys of a map are both %q in JSON", text)
		}
		if object[text], err = c.convert(mapper.Get(key)); err != nil {
			return nil, err
		}
	}
	return object, nil
}
