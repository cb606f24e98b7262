package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/catcher-mail/catcher/internal/problem"
)

// maxCauses is how many of a request's mistakes one response lists.
const maxCauses = 5

// huma has these two settings only as package variables; huma.Config has no field for either.
func init() {
	huma.DefaultArrayNullable = false
	huma.NewError = newProblem
}

// newProblem puts huma's own errors in the form of all others: a stable name, and a detail that names the field.
func newProblem(status int, summary string, causes ...error) huma.StatusError {
	switch status {
	case http.StatusRequestEntityTooLarge:
		return problem.New(status, "too_large", "The request body is over the limit of 1 MB.")
	case http.StatusUnsupportedMediaType:
		return problem.New(status, "not_json", "Send the body as JSON, with Content-Type: application/json.")
	}
	name := "bad_request"
	var details []string
	for _, cause := range causes[:min(len(causes), maxCauses)] {
		humaDetail, ok := errors.AsType[*huma.ErrorDetail](cause)
		if !ok {
			continue
		}
		var detail string
		name, detail = describeCause(status, humaDetail)
		details = append(details, detail)
	}
	if len(details) == 0 {
		details = []string{summary}
	}
	return problem.New(status, name, "%s. See /openapi.json.", strings.Join(details, "; "))
}

func describeCause(status int, cause *huma.ErrorDetail) (name, detail string) {
	_, field, _ := strings.Cut(cause.Location, ".") // such as "body.waitMs" or "query.limit"
	switch {
	case cause.Message == "unknown query parameter":
		return "unknown_parameter", fmt.Sprintf("There is no parameter %.60q%s", field, parameterAdvice(field))
	case cause.Message == "unexpected property":
		return "unknown_field", fmt.Sprintf("There is no field %.60q%s", field, fieldAdvice(field))
	case status == http.StatusBadRequest:
		return "bad_json", "The body is not valid JSON: " + cause.Message
	case isBlank(cause.Value) && strings.HasPrefix(cause.Message, "expected string to match pattern"):
		return "bad_value", emptyValue(field)
	case field == "":
		return "bad_value", "The body is invalid: " + cause.Message
	default:
		return "bad_value", describeValue(field, cause)
	}
}

func describeValue(field string, cause *huma.ErrorDetail) string {
	value, _ := json.Marshal(cause.Value) // it came from JSON or from the query string
	detail := fmt.Sprintf("%s is %.60s: %s", field, value, cause.Message)
	wrongTypes := []string{"expected integer", "expected number", "expected string", "expected object"}
	if slices.Contains(wrongTypes, cause.Message) {
		detail += valueAdvice(field)
	}
	return detail
}

func isBlank(value any) bool {
	text, isText := value.(string)
	return isText && strings.TrimSpace(text) == ""
}

// emptyValue is for a field that says whose mail is meant. Ignoring an empty one would reach other tests' mail.
func emptyValue(field string) string {
	return field + " is empty, as from a variable that is not set: give it a value, or leave it out"
}
