package provider

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	fastjson "github.com/go-json-experiment/json/v1" // like encoding/json, but reads an attachment four times as fast

	"github.com/catcher-mail/catcher/internal/compose"
)

// Number is a field that may be a JSON number, or a string that holds one. DecodeJSON does not know json.Number.
type Number = fastjson.Number

// DecodeJSON fills in all the fields that it can, also when it refuses one. A refusal can so be recorded for the
// recipients.
func DecodeJSON(data []byte, into any) *Refusal {
	err := fastjson.Unmarshal(data, into)
	if err == nil {
		return nil
	}
	if _, ok := errors.AsType[*fastjson.SyntaxError](err); ok {
		return malformedf("The body is not valid JSON: %v.", err)
	}
	mistyped, ok := errors.AsType[*fastjson.UnmarshalTypeError](err)
	if !ok {
		return Invalidf("A field cannot be read: %v.", err)
	}
	if _, isBase64 := errors.AsType[base64.CorruptInputError](err); isBase64 {
		return Invalidf("The field %s is not valid base64.", mistyped.Field)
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
