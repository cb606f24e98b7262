package web

import (
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// deviceFeatures maps the media features that measure the screen to those that measure the frame. The frame stands
// for the whole device, so a rule for a phone's screen must apply at the phone width.
var deviceFeatures = map[string]string{
	"device-width":     "width",
	"min-device-width": "min-width",
	"max-device-width": "max-width",
}

// rewriteCSS rewrites the URLs and the device features in a style sheet, a style attribute or a media query.
func (r *rewriter) rewriteCSS(source string) string {
	var out strings.Builder
	var openFunctions []string // their names, innermost last; "(" for a plain bracket
	previous := ""             // the last token that is not white space
	lexer := css.NewLexer(parse.NewInputString(source))
	for {
		kind, data := lexer.Next()
		token := string(data)
		lowercase := strings.ToLower(token)
		switch kind {
		case css.ErrorToken:
			return out.String()
		case css.FunctionToken, css.LeftParenthesisToken:
			openFunctions = append(openFunctions, lowercase)
		case css.RightParenthesisToken:
			openFunctions = openFunctions[:max(len(openFunctions)-1, 0)]
		case css.IdentToken:
			if feature, ok := deviceFeatures[lowercase]; ok {
				token = feature
			}
		case css.URLToken:
			_, argument, _ := strings.Cut(strings.TrimSuffix(token, ")"), "(")
			token = r.rewriteCSSURL(token, argument)
		case css.StringToken:
			if previous == "@import" || isInImageSet(openFunctions) {
				token = r.rewriteCSSURL(token, token)
			}
		}
		if kind != css.WhitespaceToken {
			previous = lowercase
		}
		out.WriteString(token)
	}
}

func isInImageSet(openFunctions []string) bool {
	return len(openFunctions) > 0 && strings.HasSuffix(openFunctions[len(openFunctions)-1], "image-set(")
}

// rewriteCSSURL returns the token as it is, unless the URL in it has to change.
func (r *rewriter) rewriteCSSURL(token, quotedURL string) string {
	link := strings.Trim(quotedURL, "\"' \t\r\n")
	rewritten := r.resourceURL(link)
	if rewritten == link {
		return token
	}
	return cssURL(rewritten)
}

// cssURLEscaper keeps a URL from ending its string or its <style> element.
var cssURLEscaper = strings.NewReplacer(`"`, "%22", "<", "%3C", `\`, "%5C", "\n", "", "\r", "", "\f", "")

func cssURL(link string) string { return `url("` + cssURLEscaper.Replace(link) + `")` }
