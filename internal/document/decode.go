package document

import (
	"encoding"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// Decode fills the value that out points to, and returns every mistake; an unknown key is one.
//
// Keys are the names in `json` tags, in any letter case. Any scalar serves as a string, and a lone
// value as a list of one. A *Node or json.RawMessage takes a value as it is, a TextUnmarshaler
// takes a scalar, and a problem.Position field tagged `json:"-"` gets the place of its struct.
func Decode(node *Node, out any) problem.List { return decode(node, out, true) }

// DecodeLenient is Decode for other tools' files: it ignores unknown keys.
func DecodeLenient(node *Node, out any) problem.List { return decode(node, out, false) }

func decode(node *Node, out any, strict bool) problem.List {
	d := decoder{strict: strict}
	d.value(node, reflect.ValueOf(out).Elem(), "this")
	return d.problems
}

type decoder struct {
	strict   bool
	problems problem.List
}

func (d *decoder) mismatch(node *Node, name, want string) {
	d.problems.Addf(node.At, "%s must be %s, not %s", name, want, node.Quoted())
}

func (d *decoder) value(node *Node, out reflect.Value, name string) {
	if node == nil {
		return
	}
	if target, ok := reflect.TypeAssert[**Node](out.Addr()); ok {
		*target = node
		return
	}
	if node.Kind == Null {
		return
	}
	switch target := out.Addr().Interface().(type) {
	case *json.RawMessage:
		*target = node.JSON()
		return
	case encoding.TextUnmarshaler:
		if node.IsCollection() {
			d.mismatch(node, name, "a single value")
		} else if err := target.UnmarshalText([]byte(node.Text)); err != nil {
			d.problems.Addf(node.At, "%s: %v", name, err)
		}
		return
	}
	switch out.Kind() {
	case reflect.Pointer:
		out.Set(reflect.New(out.Type().Elem()))
		d.value(node, out.Elem(), name)
	case reflect.Slice:
		d.list(node, out, name)
	case reflect.Map:
		d.entries(node, out, name)
	case reflect.Struct:
		d.fields(node, out, name)
	default:
		d.scalar(node, out, name)
	}
}

func (d *decoder) scalar(node *Node, out reflect.Value, name string) {
	text := strings.TrimSpace(node.Text)
	switch out.Kind() {
	case reflect.String:
		if node.IsCollection() {
			d.mismatch(node, name, "text")
		}
		out.SetString(node.Text)
	case reflect.Bool:
		switch strings.ToLower(text) {
		case "true", "yes", "1":
			out.SetBool(true)
		case "false", "no", "0":
			out.SetBool(false)
		default:
			d.mismatch(node, name, "true or false")
		}
	case reflect.Int, reflect.Int64:
		number, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			d.mismatch(node, name, "a whole number")
			return
		}
		out.SetInt(number)
	case reflect.Float64:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			d.mismatch(node, name, "a number")
			return
		}
		out.SetFloat(number)
	default:
		panic("document: cannot decode into " + out.Type().String())
	}
}

func (d *decoder) list(node *Node, out reflect.Value, name string) {
	items := node.Entries()
	out.Set(reflect.MakeSlice(out.Type(), len(items), len(items)))
	for i, item := range items {
		d.value(item, out.Index(i), "an item of "+name)
	}
}

func (d *decoder) entries(node *Node, out reflect.Value, name string) {
	if node.Kind != Map {
		d.mismatch(node, name, "a map")
		return
	}
	out.Set(reflect.MakeMapWithSize(out.Type(), len(node.Fields)))
	for _, field := range node.Fields {
		entry := reflect.New(out.Type().Elem()).Elem()
		if raw, ok := reflect.TypeAssert[*json.RawMessage](entry.Addr()); ok {
			*raw = field.Value.JSON() // null too: it is the user's data
		} else {
			d.value(field.Value, entry, field.Key)
		}
		out.SetMapIndex(reflect.ValueOf(field.Key), entry)
	}
}

func (d *decoder) fields(node *Node, out reflect.Value, name string) {
	if node.Kind != Map {
		d.mismatch(node, name, "a map")
		return
	}
	layout := layoutOf(out.Type())
	if layout.position != nil {
		out.FieldByIndex(layout.position).Set(reflect.ValueOf(node.At))
	}
	for _, field := range node.Fields {
		index, known := layout.byKey[strings.ToLower(field.Key)]
		switch {
		case known && node.Get(field.Key) != field.Value:
			d.problems.Addf(field.At, "key %q is given twice, in different letter case", field.Key)
		case known:
			d.value(field.Value, out.FieldByIndex(index), field.Key)
		case d.strict:
			d.problems.Addf(field.At, "unknown key %q%s", field.Key, problem.Suggest(field.Key, slices.Sorted(maps.Keys(layout.byKey))))
		}
	}
}

type structLayout struct {
	byKey    map[string][]int
	position []int
}

// layouts memoises layoutOf, which would otherwise dominate the reading of a large case file.
var layouts sync.Map

func layoutOf(structType reflect.Type) *structLayout {
	if known, ok := layouts.Load(structType); ok {
		return known.(*structLayout)
	}
	layout := &structLayout{byKey: map[string][]int{}}
	for _, field := range reflect.VisibleFields(structType) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "-" && field.Type == reflect.TypeFor[problem.Position]() {
			layout.position = field.Index
		} else if key != "" && key != "-" {
			layout.byKey[strings.ToLower(key)] = field.Index
		}
	}
	layouts.Store(structType, layout)
	return layout
}
