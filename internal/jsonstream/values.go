package jsonstream

import (
	"encoding"
	"encoding/json"
	"iter"
	"reflect"
	"slices"
	"strings"
)

// valueSize is what each value counts on top of its text.
const valueSize = 8

var (
	textType      = reflect.TypeFor[Text]()
	jsonMarshaler = reflect.TypeFor[json.Marshaler]()
	textMarshaler = reflect.TypeFor[encoding.TextMarshaler]()
)

// isShort reports whether a value should go to encoding/json whole.
func isShort(v reflect.Value) bool {
	return sizeOf(v) <= pieceSize || !canSplit(v.Type())
}

// canSplit is false for the types that have an encoding of their own.
func canSplit(t reflect.Type) bool {
	switch {
	case t == textType:
		return true
	case t.Implements(jsonMarshaler), t.Implements(textMarshaler):
		return false
	case t.Kind() == reflect.Slice:
		return t.Elem().Kind() != reflect.Uint8
	case t.Kind() == reflect.Map:
		return t.Key().Kind() == reflect.String
	}
	return true
}

// sizeOf estimates the length of a value's JSON. It stops counting once that is over pieceSize.
func sizeOf(v reflect.Value) int {
	size := valueSize
	switch v.Kind() {
	case reflect.Func: // a List
		return pieceSize + 1
	case reflect.String:
		size += v.Len()
	case reflect.Pointer, reflect.Interface:
		size += sizeOf(v.Elem())
	case reflect.Struct:
		for i := 0; i < v.NumField() && size <= pieceSize; i++ {
			if field := v.Field(i); field.CanInterface() || isEmbeddedStruct(v, i) {
				size += sizeOf(field)
			}
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return size + v.Len()
		}
		for i := 0; i < v.Len() && size <= pieceSize; i++ {
			size += sizeOf(v.Index(i))
		}
	case reflect.Map:
		for entries := v.MapRange(); entries.Next() && size <= pieceSize; {
			size += sizeOf(entries.Value())
		}
	}
	return size
}

func isEmbeddedStruct(v reflect.Value, i int) bool {
	return v.Field(i).Kind() == reflect.Struct && v.Type().Field(i).Anonymous
}

// member is one name and value of a JSON object.
type member struct {
	name  string
	value reflect.Value
}

// structMembers follows encoding/json in embedded structs, and in the tag's name, "-", omitempty and omitzero.
func structMembers(v reflect.Value) []member {
	var members []member
	for _, field := range reflect.VisibleFields(v.Type()) {
		tag := field.Tag.Get("json")
		if field.Anonymous || !field.IsExported() || tag == "-" {
			continue
		}
		value, err := v.FieldByIndexErr(field.Index)
		if err != nil {
			continue // it is in an embedded pointer that is nil
		}
		name, options, _ := strings.Cut(tag, ",")
		if isOmitted(value, options) {
			continue
		}
		if name == "" {
			name = field.Name
		}
		members = append(members, member{name, value})
	}
	return members
}

func isOmitted(v reflect.Value, options string) bool {
	if strings.Contains(options, "omitzero") && v.IsZero() {
		return true
	}
	if !strings.Contains(options, "omitempty") {
		return false
	}
	switch v.Kind() {
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	case reflect.Struct:
		return false
	}
	return v.IsZero()
}

func mapMembers(v reflect.Value) []member {
	var members []member
	for key, value := range v.Seq2() {
		members = append(members, member{key.String(), value})
	}
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.name, b.name) })
	return members
}

func sliceItems(v reflect.Value) iter.Seq2[reflect.Value, error] {
	return func(yield func(reflect.Value, error) bool) {
		for i := range v.Len() {
			if !yield(v.Index(i), nil) {
				return
			}
		}
	}
}

// anyList is a List of any type.
type anyList interface {
	items() iter.Seq2[reflect.Value, error]
}

func (l List[T]) items() iter.Seq2[reflect.Value, error] {
	return func(yield func(reflect.Value, error) bool) {
		for item, err := range l {
			if !yield(reflect.ValueOf(&item), err) {
				return
			}
		}
	}
}

func listItems(v reflect.Value) iter.Seq2[reflect.Value, error] {
	return v.Interface().(anyList).items()
}
