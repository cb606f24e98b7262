package mailpit

import (
	"strconv"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/match"
)

const maxSearch = 4096

// searchFields are the prefixes that look for part of a text.
var searchFields = map[string][]match.Field{
	"to": {match.HeaderTo}, "from": {match.HeaderFrom}, "cc": {match.HeaderCc}, "bcc": {match.Blind}, "reply-to": {match.HeaderReplyTo},
	"addressed": {match.HeaderTo, match.HeaderFrom, match.HeaderCc, match.Blind, match.HeaderReplyTo},
	"subject":   {match.Subject}, "message-id": {match.MessageID},
}

// parseSearch reads Mailpit's search syntax. zone is for dates that name none.
func parseSearch(search, zone string) (filter match.Filter, err error) {
	if len(search) > maxSearch {
		return filter, wire.BadRequest("The search is %d bytes long; the most is %d.", len(search), maxSearch)
	}
	for _, word := range match.SplitSearch(search, "-!") {
		word = unquotePrefix(word)
		if fold.Loose(word.Text) == "" && (word.Prefix == "" || takesValue(word.Prefix)) {
			continue
		}
		var term match.Term
		if word.Prefix == "after" || word.Prefix == "before" {
			at, err := parseDate(word, zone)
			if err != nil {
				return filter, err
			}
			if (word.Prefix == "after") == word.Not {
				filter.Terms = append(filter.Terms, match.Not(match.ReceivedSince(at.Add(time.Millisecond))))
			} else if at.After(filter.Since) {
				filter.Since = at // unlike a term, this skips all earlier mail
			}
			continue
		}
		if term = searchTerm(word); word.Not {
			term = match.Not(term)
		}
		filter.Terms = append(filter.Terms, term)
	}
	return filter, nil
}

func takesValue(prefix string) bool {
	return searchFields[prefix] != nil || prefix == "tag" || prefix == "after" || prefix == "before"
}

// unquotePrefix reads "subject:a b" as subject:"a b", since Mailpit drops quotes before it looks for a prefix.
func unquotePrefix(word match.Word) match.Word {
	if prefix, text, ok := strings.Cut(word.Text, ":"); ok && word.Prefix == "" && takesValue(strings.ToLower(prefix)) {
		word.Prefix, word.Text = strings.ToLower(prefix), text
	}
	return word
}

func searchTerm(word match.Word) match.Term {
	value := strings.ToLower(strings.TrimSpace(word.Text))
	if word.Prefix == "message-id" && strings.HasSuffix(value, wire.MadeUpDomain) {
		return match.Is(value, func(m *match.Mail) bool { return strings.EqualFold(wire.MessageID(m.Summary), value) })
	}
	if fields := searchFields[word.Prefix]; fields != nil {
		var either []match.Term
		for _, field := range fields {
			either = append(either, field.Includes(word.Text))
		}
		return match.Or(either...)
	}
	size, isSize := parseSize(value)
	switch whole := word.Prefix + ":" + value; {
	case word.Prefix == "tag":
		return match.Tagged(match.CleanTag(word.Text))
	case whole == "is:read":
		return match.Read()
	case whole == "is:unread":
		return match.Not(match.Read())
	case whole == "is:tagged":
		return match.Is("tagged", func(m *match.Mail) bool { return len(m.Tags) > 0 })
	case word.Prefix == "larger" && isSize:
		return match.Larger(size)
	case word.Prefix == "smaller" && isSize:
		return match.Not(match.Larger(size - 1))
	case word.Prefix == "has":
		if term, known := match.Has(strings.TrimSuffix(value, "s")); known {
			return term
		}
	}
	return match.Anywhere(word.Whole())
}

// parseSize reads 500, 15k or 1.5mb. Mailpit's units are powers of 1024.
func parseSize(text string) (int64, bool) {
	digits := strings.TrimRight(text, "kmb ")
	unit := map[string]float64{"": 1, "k": 1 << 10, "kb": 1 << 10, "m": 1 << 20, "mb": 1 << 20}[strings.TrimSpace(text[len(digits):])]
	n, err := strconv.ParseFloat(digits, 64)
	return int64(n * unit), err == nil && n*unit >= 1 && n*unit < 1<<60
}
