package provider

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// UnknownTemplateSender is the sender of a mail that leaves its From to a template which catcher does not have.
const UnknownTemplateSender = "template@catcher.invalid"

// UseMissingTemplate gives the mail a body for a template that only the real provider has. Each value gets a line of
// its own, after its key written as words, which is a layout in which a code or link is found.
func (m *Mail) UseMissingTemplate(name string, data Object) {
	var text strings.Builder
	writeValues(&text, "", map[string]any(data))
	fmt.Fprintf(&text, "Template ID: %s\n", name)

	m.Subject = cmp.Or(m.Subject, data.Text("subject"), "Template ID: "+name)
	m.Text = text.String()
	m.HTML = ""
	m.Warnf("catcher does not have the template %.100q, so the mail shows its name and data.", name)
}

// writeValues writes every value within value. The label is made of the nearest keys that lead to it.
func writeValues(text *strings.Builder, label string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			writeValues(text, lastWords(label+" "+splitIdentifier(key)), value[key])
		}
	case []any:
		for _, item := range value {
			writeValues(text, label, item)
		}
	default:
		if label == "code" {
			label = "Your code is" // a bare "code" near a key such as order_id is taken for an order number
		}
		fmt.Fprintf(text, "%s: %v\n\n", label, value)
	}
}

// maxLabelLength bounds what is repeated for each value of a deep or long list.
const maxLabelLength = 60

func lastWords(label string) string {
	words := strings.Fields(label)
	length := 0
	for i, word := range slices.Backward(words) {
		length += len(word) + 1
		if length > maxLabelLength {
			return strings.Join(words[i+1:], " ")
		}
	}
	return strings.Join(words, " ")
}

var (
	lowerThenUpper = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	punctuation    = regexp.MustCompile(`[\pP\pS]+`)
	acronymEnd     = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
)

// splitIdentifier turns loginCode, LOGIN_CODE and {{login-code}} into "login code".
func splitIdentifier(key string) string {
	key = lowerThenUpper.ReplaceAllString(key, "$1 $2")
	key = acronymEnd.ReplaceAllString(key, "$1 $2")
	key = punctuation.ReplaceAllString(key, " ")
	return strings.ToLower(key)
}
