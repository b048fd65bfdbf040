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
	switch value := value.(type) {
	case types.Null:
		return nil, nil
	case types.Bool:
		return bool(value), nil
	case types.String:
		return string(value), nil
	case types.Int:
		return jsonvalue.FromInt(int64(value)), nil
	case types.Uint, types.Double:
		return jsonvalue.From(value.Value())
	case types.Bytes:
		return base64.StdEncoding.EncodeToString(value), nil
	case types.Timestamp, types.Duration:
		return toJSON(value.ConvertToType(types.StringType))
	case *types.Optional:
		if !value.HasValue() {
			return nil, nil
		}
		return toJSON(value.GetValue())
	case traits.Lister:
		return listToJSON(value)
	case traits.Mapper:
		return mapToJSON(value)
	case *types.Err:
		return nil, value
	default:
		return nil, fmt.Errorf("a %s is not a JSON value", typeName(value))
	}
}

func listToJSON(list traits.Lister) (_ any, err error) {
	items := make([]any, size(list))
	for i := range items {
		if items[i], err = toJSON(list.Get(types.Int(i))); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func mapToJSON(mapper traits.Mapper) (any, error) {
	if untouched, ok := mapper.Value().(map[string]any); ok {
		return untouched, nil
	}
	object := make(map[string]any, size(mapper))
	for keys := mapper.Iterator(); keys.HasNext() == types.True; {
		key := keys.Next()
		name, err := toJSON(key)
		if err != nil {
			return nil, err
		}
		text := jsonvalue.Text(name)
		if _, repeated := object[text]; repeated {
			return nil, fmt.Errorf("two keys of a map are both %q in JSON", text)
		}
		if object[text], err = toJSON(mapper.Get(key)); err != nil {
			return nil, err
		}
	}
	return object, nil
}
