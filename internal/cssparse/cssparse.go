// Package cssparse lists the rules and declarations of CSS, using tdewolff/parse. Like a browser, it skips what is
// malformed and reads on.
package cssparse

import (
	"iter"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// Kind says what an Item is.
type Kind int

// The kinds of Item.
const (
	Comment        Kind = iota
	AtRule              // Name is such as "media", and Tokens is the prelude.
	Rule                // Tokens is the list of selectors. The rule's declarations follow.
	Declaration         // Name is the property in lower case, and Tokens is the value.
	CustomProperty      // such as --brand: red
)

// Item is one piece of CSS. Name and Tokens are valid only until the next item.
type Item struct {
	Kind     Kind
	Name     []byte
	Tokens   []css.Token
	End      int  // offset in the source
	Depth    int  // how many rules enclose it, not counting at-rules
	InAtRule bool // it is inside a block such as @media
}

// Sheet yields the items of a style element.
func Sheet(source string) iter.Seq[Item] {
	return func(yield func(Item) bool) { read(source, false, yield) }
}

// Inline yields the items of a style attribute.
func Inline(source string) iter.Seq[Item] {
	return func(yield func(Item) bool) { read(source, true, yield) }
}

func read(source string, inline bool, yield func(Item) bool) {
	// The parser appends a zero byte, and would copy a buffer that had no room for it.
	buffer := append(make([]byte, 0, len(source)+1), source...)
	parser := css.NewParser(parse.NewInputBytes(buffer), inline)
	openRules := 0
	openAtRules := 0
	for {
		grammar, _, name := parser.Next()
		item := Item{
			Name:     name,
			Tokens:   parser.Values(),
			End:      parser.Offset(),
			Depth:    openRules,
			InAtRule: openAtRules > 0,
		}
		switch grammar {
		case css.CommentGrammar:
			item.Kind = Comment
		case css.AtRuleGrammar, css.BeginAtRuleGrammar:
			item.Kind = AtRule
			item.Name = name[len("@"):]
			if grammar == css.BeginAtRuleGrammar {
				openAtRules++
			}
		case css.BeginRulesetGrammar:
			item.Kind = Rule
			openRules++
		case css.DeclarationGrammar:
			item.Kind = Declaration
		case css.CustomPropertyGrammar:
			item.Kind = CustomProperty
		case css.EndAtRuleGrammar:
			openAtRules--
			continue
		case css.EndRulesetGrammar:
			openRules--
			continue
		case css.ErrorGrammar:
			if !parser.HasParseError() {
				return // the end of the source
			}
			// After a malformed last rule, the parser leaves an at-rule's block without EndAtRuleGrammar.
			if openRules == 0 && openAtRules > 0 && endsInBrace(item.Tokens) {
				openAtRules--
			}
			continue
		default:
			continue
		}
		if !yield(item) {
			return
		}
	}
}

func endsInBrace(tokens []css.Token) bool {
	return len(tokens) > 0 && tokens[len(tokens)-1].TokenType == css.RightBraceToken
}

// Value returns a declaration's value in lower case, without !important.
func (item Item) Value() string {
	var buffer [64]byte
	value := buffer[:0]
	for _, token := range item.Tokens {
		if string(token.Data) == "!" {
			break
		}
		value = append(value, token.Data...)
	}
	return strings.ToLower(string(value))
}

// Selectors returns a rule's selectors, such as "p.note" and "#footer a".
func (item Item) Selectors() []string {
	var selectors []string
	var selector []byte
	for _, token := range item.Tokens {
		if token.TokenType == css.CommaToken {
			selectors = append(selectors, string(selector))
			selector = selector[:0]
		} else {
			selector = append(selector, token.Data...)
		}
	}
	return append(selectors, string(selector))
}
