package match

import (
	"fmt"
	"strings"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/phrase"
)

func hasCode(hint extract.CodeHint) Term {
	return newLeaf(Hints{}, leaf{
		needs:  PartBody,
		label:  "has the code",
		holds:  func(m *Mail) bool { return m.Body.Code(hint) != "" },
		whyNot: func(m *Mail) string { return whyNoCode(hint, m.Body.Codes()) },
	})
}

func whyNoCode(hint extract.CodeHint, found []string) string {
	wanted := "code"
	if hint.Length > 0 {
		wanted += fmt.Sprintf(" of %d characters", hint.Length)
	}
	if hint.Pattern != nil {
		wanted += " matching " + phrase.Quote(hint.Pattern.String())
	}
	switch {
	case len(found) > 0:
		return fmt.Sprintf("it has no %s, only %s", wanted, phrase.QuoteAll(found))
	case hint.Pattern == nil:
		return fmt.Sprintf("it has no %s; if one is there in an unusual form, describe it with code.pattern", wanted)
	}
	return "it has no " + wanted
}

func hasLink(hint extract.LinkHint) Term {
	return newLeaf(Hints{}, leaf{
		needs:  PartBody,
		label:  "has the link",
		holds:  func(m *Mail) bool { return m.Body.Link(hint) != "" },
		whyNot: func(m *Mail) string { return whyNoLink(hint, m.Body.Links()) },
	})
}

func whyNoLink(hint extract.LinkHint, found []extract.Link) string {
	wanted := describeLink(hint)
	if len(found) == 0 {
		return fmt.Sprintf("it has no %s, nor any other link", wanted)
	}
	const maxText, maxURL = 40, 100
	links := make([]string, len(found))
	for i, link := range found {
		links[i] = "[" + phrase.Clip(link.Text, maxText) + "](" + phrase.Clip(link.URL, maxURL) + ")"
	}
	return fmt.Sprintf("it has no %s, only %s", wanted, phrase.QuoteAll(links))
}

func describeLink(hint extract.LinkHint) string {
	var asked []string
	if hint.Host != "" {
		asked = append(asked, "host "+phrase.Quote(hint.Host))
	}
	if hint.Text != "" {
		asked = append(asked, "text "+phrase.Quote(hint.Text))
	}
	if hint.URLIncludes != "" {
		asked = append(asked, "urlIncludes "+phrase.Quote(hint.URLIncludes))
	}
	if hint.URLRegex != nil {
		asked = append(asked, "urlRegex "+phrase.Quote(hint.URLRegex.String()))
	}
	if asked == nil {
		return "action link"
	}
	return "link with " + strings.Join(asked, " and ")
}
