package provider

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/phrase"
)

// These limits are in characters.
const (
	maxShownBody  = 4000
	maxShownValue = 300
)

// shownHeaders hold no credentials. Any other header might, so it is left out.
var shownHeaders = []string{"User-Agent", "Content-Type", "Content-Encoding", "Idempotency-Key", "X-Batch-Validation"}

// credentialFields are where AWS's older signatures put credentials in a form.
var credentialFields = []string{"AWSAccessKeyId", "Signature", "SecurityToken"}

// describeHead returns the request line and headers, for a session's transcript. A query may hold credentials too.
func describeHead(r *http.Request) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s\n", r.Method, phrase.Clip(r.URL.EscapedPath(), maxShownValue))
	fmt.Fprintf(&text, "Host: %s\n", phrase.Clip(r.Host, maxShownValue))
	for _, name := range shownHeaders {
		if value := r.Header.Get(name); value != "" {
			fmt.Fprintf(&text, "%s: %s\n", name, phrase.Clip(value, maxShownValue))
		}
	}
	return text.String()
}

// describeBody returns the start of the body, for a session's transcript.
func (r *Request) describeBody() string {
	if r.form != nil {
		return phrase.Clip(r.form.describe(), maxShownBody)
	}
	start := r.Body[:min(len(r.Body), 4*maxShownBody)] // a character has at most 4 bytes
	return phrase.Clip(string(start), maxShownBody)
}

func (f *Form) describe() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f.Values)) {
		if slices.Contains(credentialFields, name) || strings.HasPrefix(name, "X-Amz-") {
			continue
		}
		for _, value := range f.Values[name] {
			fmt.Fprintf(&text, "%s = %q\n", name, phrase.Clip(value, maxShownValue))
		}
	}
	for _, file := range f.Files {
		fmt.Fprintf(&text, "%s = the file %q, %d bytes\n", file.Field, file.Filename, len(file.Content))
	}
	return text.String()
}
