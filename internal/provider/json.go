package provider

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/catcher-mail/catcher/internal/compose"
)

// maxFastBrackets is the depth that encoding/json allows.
const maxFastBrackets = 10_000

// DecodeJSON fills in all the fields that it can, also when it refuses one. A refusal can so be recorded for the
// recipients.
func DecodeJSON(data []byte, into any) *Refusal {
	// fastjson reads an attachment several times faster. But it stops at the first field of a wrong type, and it has no
	// limit on nesting, so a body of brackets would overflow the stack and end the process.
	brackets := bytes.Count(data, []byte("[")) + bytes.Count(data, []byte("{"))
	if brackets <= maxFastBrackets && fastjson.Unmarshal(data, into) == nil {
		return nil
	}
	err := json.Unmarshal(data, into)
	if err == nil {
		return nil
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return malformedf("The body is not valid JSON: %v.", err)
	}
	mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return Invalidf("A field cannot be read: %v.", err)
	}
	if mistyped.Field == "" {
		return Invalidf("The body or one of its fields cannot be a JSON %s.", mistyped.Value)
	}
	refusal := Invalidf("The field %s cannot be a JSON %s.", mistyped.Field, mistyped.Value)
	refusal.Field = mistyped.Field
	return refusal
}

// Object is a JSON object whose keys the app chooses. Its numbers are json.Number, so that they keep their digits.
type Object map[string]any

// UnmarshalJSON also takes [], which is how PHP writes an empty object.
func (o *Object) UnmarshalJSON(data []byte) error {
	if string(data) == "[]" {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode((*map[string]any)(o))
}

// Text returns a value as it is written into a mail.
func (o Object) Text(key string) string {
	switch value := o[key].(type) {
	case nil:
		return ""
	case map[string]any, []any:
		encoded, _ := json.Marshal(value) // it was decoded from JSON
		return string(encoded)
	default:
		return fmt.Sprint(value)
	}
}

// Headers returns the entries as mail headers.
func (o Object) Headers() []compose.Header {
	var headers []compose.Header
	for _, name := range slices.Sorted(maps.Keys(o)) {
		headers = append(headers, compose.Header{Name: name, Value: o.Text(name)})
	}
	return headers
}

// Merge returns the entries of all objects. A later one overrides an earlier one.
func Merge(objects ...Object) Object {
	merged := Object{}
	for _, object := range objects {
		maps.Copy(merged, object)
	}
	return merged
}
