package schema

import "github.com/skilldrill/skilldrill/internal/jsonvalue"

// typeSet is a set of JSON types.
type typeSet uint8

const (
	arrayType typeSet = 1 << iota
	booleanType
	integerType
	fractionType
	nullType
	objectType
	stringType

	numberType = integerType | fractionType
	anyType    = stringType<<1 - 1
)

// typeNamed takes a name that it does not know for any type.
func typeNamed(name string) typeSet {
	switch name {
	case "array":
		return arrayType
	case "boolean":
		return booleanType
	case "integer":
		return integerType
	case "null":
		return nullType
	case "number":
		return numberType
	case "object":
		return objectType
	case "string":
		return stringType
	default:
		return anyType
	}
}

func (t typeSet) names() []string {
	if t == anyType {
		return nil
	}
	var names []string
	for _, name := range []string{"array", "boolean", "integer", "null", "number", "object", "string"} {
		if named := typeNamed(name); t&named == named && (name != "integer" || t&fractionType == 0) {
			names = append(names, name)
		}
	}
	return names
}

// statedTypes returns the types that a schema's type, enum and const leave open.
func statedTypes(keywords map[string]any) typeSet {
	types := anyType
	if stated, ok := keywords["type"]; ok {
		types &= typesOf(listOf(stated), jsonvalue.Text)
	}
	if values, ok := keywords["enum"].([]any); ok {
		types &= typesOf(values, jsonvalue.TypeOf)
	}
	if value, ok := keywords["const"]; ok {
		types &= typeNamed(jsonvalue.TypeOf(value))
	}
	return types
}

func typesOf(values []any, name func(any) string) (types typeSet) {
	for _, value := range values {
		types |= typeNamed(name(value))
	}
	return types
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}
