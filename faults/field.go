package faults

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/faults/internal/mcpwire"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// Target is the setting that all field faults have.
type Target struct {
	// Field is a path in the reply's data, such as orders[0].total or orders.0.total.
	// Empty means the first that fits, in the order of sorted keys.
	Field string `json:"field,omitempty"`
}

func (t *Target) field() string { return t.Field }

// Fields returns the paths that a field fault fits in a reply, such as Entry.Reply, so that each can
// be tried with OnField. Of a list, only the first item is looked at, and "" is the whole value.
// It returns nil for any other kind of fault, and for a reply that is not JSON.
func (f Fault) Fields(protocol Protocol, reply string) (paths []string) {
	fault, isField := f.Settings.(fieldFault)
	data, readable := dataOf(protocol, []byte(reply))
	if !isField || !readable {
		return nil
	}
	walk(place{value: data}, 1, func(at place) bool {
		if at.set = func(any) {}; at.remove != nil { // only ask whether it fits, and change nothing
			at.remove = func() {}
		}
		if fault.damage(at) {
			paths = append(paths, jsonvalue.PathText(at.path))
		}
		return false
	})
	return paths
}

// OnField returns a field fault aimed at a path. Any other fault is returned as it is.
func (f Fault) OnField(path string) Fault {
	if _, isField := f.Settings.(fieldFault); isField {
		own := reflect.ValueOf(f.Kind.settings())
		own.Elem().Set(reflect.ValueOf(f.Settings).Elem())
		own.Elem().FieldByName("Field").SetString(path)
		f.Settings = own.Interface()
	}
	return f
}

func dataOf(protocol Protocol, body []byte) (data any, ok bool) {
	if protocol == MCP {
		return mcpwire.Data(mcpwire.Result(body))
	}
	data, err := jsonvalue.Decode(body)
	return data, err == nil
}

// damaged returns data with the fault in it, and the path at which that is. It changes its argument.
func damaged(fault fieldFault, data any) (result any, path string, fits bool) {
	wanted := fault.field()
	fits = walk(place{value: data, set: func(whole any) { data = whole }}, -1, func(at place) bool {
		path = jsonvalue.PathText(at.path)
		return (wanted == "" || wanted == path || wanted == strings.Join(at.path, ".")) && fault.damage(at)
	})
	return data, path, fits
}

func (x *exchange) damageField(fault fieldFault) {
	answer := x.land()
	if answer == nil {
		return
	}
	data, readable := dataOf(x.route.Protocol, answer.body)
	data, path, fits := damaged(fault, data)
	if readable && fits {
		x.fire()
		x.note(func(e *Entry) { e.Field = path })
		answer = answer.with(jsonType, x.carrying(data))
	}
	x.send(answer)
}

// carrying returns the body of a successful reply with this data.
func (x *exchange) carrying(data any) []byte {
	if x.route.Protocol == MCP {
		return x.call.Answer(mcpwire.ToolResult(data))
	}
	return jsonvalue.Encode(data)
}

func (a *attempt) damageField(fault fieldFault) executor.Result {
	result := a.run()
	if data, path, fits := damaged(fault, jsonvalue.Copy(result.Data)); fits && result.Status == executor.Success {
		a.fire()
		a.note(func(e *Entry) { e.Field = path })
		result.Data = data
	}
	return result
}

// place is a value inside data.
type place struct {
	path   []string
	value  any
	set    func(value any)
	remove func() // nil unless it is a field of an object
}

// walk visits a place and then all inside it, until visit returns true. It takes so many items of
// each list, or all for -1.
func walk(at place, items int, visit func(place) bool) bool {
	if visit(at) {
		return true
	}
	switch value := at.value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			set, remove := func(to any) { value[key] = to }, func() { delete(value, key) }
			if walk(place{append(slices.Clip(at.path), key), value[key], set, remove}, items, visit) {
				return true
			}
		}
	case []any:
		for i := 0; i < len(value) && i != items; i++ {
			set := func(to any) { value[i] = to }
			if walk(place{append(slices.Clip(at.path), strconv.Itoa(i)), value[i], set, nil}, items, visit) {
				return true
			}
		}
	}
	return false
}
