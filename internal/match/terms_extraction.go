package match

import (
	"strings"
	"unicode/utf8"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/phrase"
)

func hasCode(hint extract.CodeHint) Term {
	return newLeaf(Hints{}, leaf{
		needs:  PartBody,
		label:  phrase.Sprintf("has the code"),
		holds:  func(m *Mail) bool { return m.Body.Code(hint) != "" },
		whyNot: func(m *Mail) phrase.Text { return whyNoCode(hint, m.Body.Codes()) },
	})
}

func whyNoCode(hint extract.CodeHint, found []string) phrase.Text {
	lack := phrase.Sprintf("it has no code")
	if hint.Length > 0 {
		lack = phrase.Sprintf("%s of %d characters", lack, hint.Length)
	}
	if hint.Pattern != nil {
		lack = phrase.Sprintf("%s matching %s", lack, filterValue(hint.Pattern.String()))
	}
	if len(found) == 0 && hint.Pattern == nil {
		return phrase.Sprintf("%s; if one is there in an unusual form, describe it with code.pattern", lack)
	}
	if len(found) == 0 {
		return lack
	}
	// The length is what is left of a code once it is redacted.
	codes := make([]phrase.Text, len(found))
	for i, code := range found {
		codes[i] = phrase.Sprintf("%s (%d characters)", phrase.Quoted(phrase.Code, code), utf8.RuneCountInString(code))
	}
	return phrase.Sprintf("%s, only %s", lack, phrase.List(codes))
}

func hasLink(hint extract.LinkHint) Term {
	return newLeaf(Hints{}, leaf{
		needs:  PartBody,
		label:  phrase.Sprintf("has the link"),
		holds:  func(m *Mail) bool { return m.Body.Link(hint) != "" },
		whyNot: func(m *Mail) phrase.Text { return whyNoLink(hint, m.Body.Links()) },
	})
}

func whyNoLink(hint extract.LinkHint, found []extract.Link) phrase.Text {
	wanted := describeLink(hint)
	if len(found) == 0 {
		return phrase.Sprintf("it has no %s, nor any other link", wanted)
	}
	links := make([]phrase.Text, len(found))
	for i, link := range found {
		links[i] = phrase.Quoted(phrase.URL, link.URL)
		if link.Text != "" && link.Text != link.URL {
			links[i] = phrase.Sprintf("%s to %s", linkText(link), links[i])
		}
	}
	return phrase.Sprintf("it has no %s, only %s", wanted, phrase.List(links))
}

// linkText is as secret as a code where it repeats part of the URL, which may be the token.
func linkText(link extract.Link) phrase.Text {
	if strings.Contains(link.URL, link.Text) {
		return phrase.Quoted(phrase.Code, link.Text)
	}
	return phrase.Quoted(phrase.LinkText, link.Text)
}

func describeLink(hint extract.LinkHint) phrase.Text {
	var asked []phrase.Text
	add := func(field, value string) {
		if value != "" {
			asked = append(asked, phrase.Sprintf("%s %s", field, filterValue(value)))
		}
	}
	add("host", hint.Host)
	add("text", hint.Text)
	add("urlIncludes", hint.URLIncludes)
	if hint.URLRegex != nil {
		add("urlRegex", hint.URLRegex.String())
	}
	if asked == nil {
		return phrase.Sprintf("action link")
	}
	return phrase.Sprintf("link with %s", phrase.Join(asked, " and "))
}
