package client

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

type schema struct {
	Ref        string `json:"$ref"`
	Type       any    // a name, or a name and "null"
	Format     string
	Enum       []Verdict
	Items      *schema
	Properties map[string]*schema
}

type document struct {
	Components struct{ Schemas map[string]*schema }
	Paths      map[string]map[string]struct {
		Parameters []struct{ Name, In string }
	}
}

func readDocument(t *testing.T) (doc document) {
	if err := start(t, nil).Get(t.Context(), "/openapi.json", &doc); err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestTypesMatchTheOpenAPIDocument(t *testing.T) {
	doc := readDocument(t)
	for name, value := range map[string]any{
		"ClaimRequest": claimRequest{}, "Receipt": Receipt{}, "ExpectRequest": expectRequest{}, "Expectation": Expectation{},
		"InboxRequest": inboxRequest{}, "Inbox": Inbox{}, "MessageList": MessageList{}, "Message": Message{},
		"Report": Report{}, "Error": RefusedError{}, "Checks": Checks{}, "FaultRequest": faultRequest{},
		"ProviderList": providerList{}, "DeliveryEventRequest": ProviderEvent{}, "DeliveryEventResult": providerEventResult{},
	} {
		doc.compare(t, name, reflect.TypeOf(value), doc.Components.Schemas[name], nil)
	}
	for name, verdicts := range map[string][]Verdict{
		"Receipt": {
			Claimed, DeliveryInProgress, ExtractionFailed, SMTPRejected, AlreadyClaimed, Deleted,
			FilterMismatch, WrongRecipient, Stale, NoDelivery,
		},
		"Expectation": {Met, TooMany, TooFew, SMTPRejected, DeliveryInProgress, Deleted},
	} {
		if want := doc.Components.Schemas[name].Properties["verdict"].Enum; !slices.Equal(verdicts, want) {
			t.Errorf("%s has verdicts %v, want %v", name, verdicts, want)
		}
	}
	sent := slices.AppendSeq([]string{"limit", "before", "waitMs"}, maps.Keys(jsonFields(reflect.TypeFor[Filter]())))
	var taken []string
	for _, parameter := range doc.Paths["/v1/messages"]["get"].Parameters {
		taken = append(taken, parameter.Name)
	}
	if !slices.Equal(slices.Sorted(slices.Values(sent)), slices.Sorted(slices.Values(taken))) {
		t.Errorf("List sends %v, and the route takes %v", sent, taken)
	}
}

func (doc document) compare(t *testing.T, at string, typ reflect.Type, s *schema, within []reflect.Type) {
	if s != nil && s.Ref != "" {
		s = doc.Components.Schemas[strings.TrimPrefix(s.Ref, "#/components/schemas/")]
	}
	if s == nil {
		t.Errorf("%s is not in the document", at)
		return
	}
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	kind := map[reflect.Kind]string{
		reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Int64: "integer",
		reflect.Slice: "array", reflect.Struct: "object",
	}[typ.Kind()]
	isTime := typ == reflect.TypeFor[time.Time]()
	if isTime {
		kind = "string"
	}
	want := s.Type
	if nullable, ok := want.([]any); ok {
		want = nullable[0]
	}
	switch {
	case kind != want || isTime != (s.Format == "date-time"):
		t.Errorf("%s is a %s, want %v %s", at, typ, want, s.Format)
	case kind == "array":
		doc.compare(t, at+"[]", typ.Elem(), s.Items, within)
	case kind == "object" && !slices.Contains(within, typ):
		fields := jsonFields(typ)
		for name, field := range fields {
			doc.compare(t, at+"."+name, field, s.Properties[name], append(within, typ))
		}
		for name := range s.Properties {
			if fields[name] == nil {
				t.Errorf("%s.%s is not in the client", at, name)
			}
		}
	}
}

func jsonFields(typ reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(typ) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.IsExported() && !field.Anonymous && name != "-" {
			fields[name] = field.Type
		}
	}
	return fields
}
