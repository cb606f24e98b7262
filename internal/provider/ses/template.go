package ses

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mailgun/raymond/v2"
	"github.com/mailgun/raymond/v2/ast"
	"github.com/mailgun/raymond/v2/parser"

	"github.com/catcher-mail/catcher/internal/provider"
)

const (
	maxTemplateSize = 500 << 10
	maxBlocks       = 2000 // raymond's time grows with the square of their depth
)

var blockStart = regexp.MustCompile(`\{\{~?[#^]`)

// template is the three Handlebars texts of a mail.
type template struct {
	Subject string `json:",omitempty"`
	Text    string `json:",omitempty"`
	HTML    string `json:"Html,omitempty"`
}

func invalidTemplate(err error) *provider.Refusal {
	reason, _, _ := strings.Cut(err.Error(), "\nCurrent node:") // raymond goes on with its syntax tree
	return provider.Invalidf("The template is invalid: %.200s", strings.ReplaceAll(reason, "\n", " ")).WithCode(codeInvalidTemplate)
}

// parse checks the template, and returns the variables that it prints outside any block.
func (t template) parse() (variables []string, _ *provider.Refusal) {
	if len(t.Subject)+len(t.Text)+len(t.HTML) > maxTemplateSize {
		return nil, invalidTemplate(errors.New("it is larger than 500 KB"))
	}
	for _, source := range []string{t.Subject, t.Text, t.HTML} {
		if len(blockStart.FindAllStringIndex(source, maxBlocks+1)) > maxBlocks {
			return nil, invalidTemplate(fmt.Errorf("it has more than %d blocks", maxBlocks))
		}
		program, err := parser.Parse(source)
		if err != nil {
			return nil, invalidTemplate(err)
		}
		variables = append(variables, printedVariables(program)...)
	}
	slices.Sort(variables)
	return slices.Compact(variables), nil
}

func printedVariables(program *ast.Program) []string {
	var names []string
	for _, node := range program.Body {
		statement, isMustache := node.(*ast.MustacheStatement)
		if !isMustache || len(statement.Expression.Params) > 0 {
			continue
		}
		if path := statement.Expression.FieldPath(); path != nil && !path.Data && len(path.Parts) > 0 {
			names = append(names, strings.Trim(path.Parts[0], "[]"))
		}
	}
	return names
}

// render sets the mail's subject and bodies.
func (t template) render(m *provider.Mail, data provider.Object) *provider.Refusal {
	variables, refusal := t.parse()
	if refusal != nil {
		return refusal
	}
	context := unescaped(map[string]any(data))
	var subjectErr, textErr, htmlErr error
	m.Subject, subjectErr = raymond.Render(t.Subject, context)
	m.Text, textErr = raymond.Render(t.Text, context)
	m.HTML, htmlErr = raymond.Render(t.HTML, context)
	if err := cmp.Or(subjectErr, textErr, htmlErr); err != nil {
		return invalidTemplate(err)
	}

	missing := slices.DeleteFunc(variables, func(name string) bool {
		_, isGiven := data[name]
		return isGiven
	})
	if len(missing) > 0 {
		m.Warnf("The template data lacks %.200s. SES would accept the call, then fail to render the mail and not deliver it.",
			strings.Join(missing, ", "))
	}
	return nil
}

// unescaped marks every string as safe, because SES does not escape HTML.
func unescaped(value any) any {
	switch value := value.(type) {
	case string:
		return raymond.SafeString(value)
	case json.Number:
		if value == "0" {
			return 0 // which is false in a condition
		}
		return raymond.SafeString(value)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = unescaped(item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, item := range value {
			object[key] = unescaped(item)
		}
		return object
	default:
		return value
	}
}
