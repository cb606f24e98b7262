package api

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/catcher-mail/catcher/internal/refusal"
)

// huma takes these two settings only as package variables.
func init() {
	huma.DefaultArrayNullable = false
	huma.NewError = problem
}

// problem words huma's own refusals like all others: a stable name, and a detail that names the field.
func problem(status int, summary string, causes ...error) huma.StatusError {
	switch status {
	case http.StatusRequestEntityTooLarge:
		return refusal.New(status, "too_large", "The request body is over the limit of 1 MB.")
	case http.StatusUnsupportedMediaType:
		return refusal.New(status, "not_json", "Send the body as JSON, with Content-Type: application/json.")
	}
	name, details := "bad_request", []string{}
	for _, cause := range causes[:min(len(causes), 5)] {
		detail, ok := errors.AsType[*huma.ErrorDetail](cause)
		if !ok {
			continue
		}
		_, field, _ := strings.Cut(detail.Location, ".")
		switch {
		case detail.Message == "unknown query parameter":
			name, details = "unknown_parameter", append(details, fmt.Sprintf("There is no parameter %.60q", field))
		case detail.Message == "unexpected property":
			name, details = "unknown_field", append(details, fmt.Sprintf("There is no field %.60q", field))
		case status == http.StatusBadRequest:
			name, details = "bad_json", append(details, "The body is not valid JSON: "+detail.Message)
		case field == "":
			name, details = "bad_value", append(details, "The body is not as it should be: "+detail.Message)
		default:
			name, details = "bad_value", append(details, fmt.Sprintf("%s is %.60s: %s", field, fmt.Sprintf("%#v", detail.Value), detail.Message))
		}
	}
	if len(details) == 0 {
		details = []string{summary}
	}
	return refusal.New(status, name, "%s. See /openapi.json.", strings.Join(details, "; "))
}
