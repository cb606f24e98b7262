package mailpit

import (
	"strconv"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/match"
)

const maxSearchBytes = 4096

// searchFields are the prefixes that match a substring of these fields.
var searchFields = map[string][]match.Field{
	"to":         {match.HeaderTo},
	"from":       {match.HeaderFrom},
	"cc":         {match.HeaderCc},
	"bcc":        {match.Bcc},
	"reply-to":   {match.HeaderReplyTo},
	"addressed":  {match.HeaderTo, match.HeaderFrom, match.HeaderCc, match.Bcc, match.HeaderReplyTo},
	"subject":    {match.Subject},
	"message-id": {match.MessageID},
}

// parseSearch reads Mailpit's search syntax. zone applies to dates without a time zone.
func parseSearch(search, zone string) (filter match.Filter, err error) {
	if len(search) > maxSearchBytes {
		return filter, wire.BadRequest("The search is %d bytes long; the limit is %d.", len(search), maxSearchBytes)
	}
	for _, word := range match.SplitSearch(search, "-!") {
		word = unquotePrefix(word)
		if fold.Loose(word.Text) == "" && (word.Prefix == "" || takesValue(word.Prefix)) {
			continue // Mailpit ignores an empty word, such as "to:"
		}
		if word.Prefix == "after" || word.Prefix == "before" {
			at, err := parseDate(word, zone)
			if err != nil {
				return filter, err
			}
			wantsEarlier := word.Prefix == "before"
			if word.Not {
				wantsEarlier = !wantsEarlier
			}
			if wantsEarlier {
				filter.Terms = append(filter.Terms, match.Not(match.ReceivedSince(at.Add(time.Millisecond))))
			} else if at.After(filter.Since) {
				filter.Since = at // unlike a term, this skips all earlier mail
			}
			continue
		}
		term := searchTerm(word)
		if word.Not {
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
	prefix, text, hasColon := strings.Cut(word.Text, ":")
	prefix = strings.ToLower(prefix)
	if hasColon && word.Prefix == "" && takesValue(prefix) {
		word.Prefix = prefix
		word.Text = text
	}
	return word
}

func searchTerm(word match.Word) match.Term {
	value := strings.ToLower(strings.TrimSpace(word.Text))
	if word.Prefix == "message-id" && strings.HasSuffix(value, wire.GeneratedDomain) {
		return match.Is(value, func(m *match.Mail) bool {
			return strings.EqualFold(wire.MessageID(m.Summary), value)
		})
	}
	if fields, ok := searchFields[word.Prefix]; ok {
		var either []match.Term
		for _, field := range fields {
			either = append(either, field.Includes(word.Text))
		}
		return match.Or(either...)
	}
	size, isSize := parseSize(value)
	whole := word.Prefix + ":" + value
	switch {
	case word.Prefix == "tag":
		return match.Tagged(match.CleanTag(word.Text))
	case whole == "is:read":
		return match.Read()
	case whole == "is:unread":
		return match.Not(match.Read())
	case whole == "is:tagged":
		return match.HasTags()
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

// sizeUnits are powers of 1024, as in Mailpit.
var sizeUnits = map[string]float64{"": 1, "k": 1 << 10, "kb": 1 << 10, "m": 1 << 20, "mb": 1 << 20}

// parseSize reads 500, 15k or 1.5mb as a number of bytes.
func parseSize(text string) (int64, bool) {
	digits := strings.TrimRight(text, "kmb ")
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return 0, false
	}
	unit := strings.TrimSpace(text[len(digits):])
	size := number * sizeUnits[unit] // 0 for an unknown unit
	return int64(size), size >= 1 && size < 1<<60
}
