package match

import (
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/fold"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/phrase"
	"github.com/catcher-mail/catcher/internal/problem"
)

// CheckRunID refuses what cannot be a run ID.
func CheckRunID(id string) error {
	if !isRunID(id) {
		return problem.Invalid("bad_run", "run %s is not a run ID: use 1 to 64 of A-Z a-z 0-9 . _ -", phrase.Quote(id))
	}
	return nil
}

func isRunID(id string) bool {
	return id != "" && len(id) <= 64 && !strings.ContainsFunc(id, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("._-", r)
	})
}

// RunMarkers returns the runs that a mail names itself: by a recipient name+run-ID@…, the SMTP user run-ID, a header
// X-Run-Id, or [run:ID] in the subject. head is empty while only the envelope is known.
func RunMarkers(recipients []string, user string, head message.Head) []string {
	var ids []string
	add := func(id string, found bool) {
		if id = strings.TrimSpace(id); found && isRunID(id) {
			ids = message.AppendName(ids, id)
		}
	}
	for _, recipient := range recipients {
		for _, tag := range plusTags(recipient) {
			add(cutPrefixFold(tag, "run-"))
		}
	}
	add(cutPrefixFold(user, "run-"))
	for _, value := range head.Values("X-Run-Id") {
		for id := range strings.SplitSeq(value, ",") {
			add(id, true)
		}
	}
	for _, bracketed := range strings.Split(head.Subject, "[")[1:] {
		if inside, _, closed := strings.Cut(bracketed, "]"); closed {
			add(cutPrefixFold(inside, "run:"))
		}
	}
	return ids
}

// Tags returns the tags that a mail asks for by an X-Tags header. With fromPlusAddresses, it adds those in a
// recipient's or the author's address that are no run marker.
func Tags(envelope message.Envelope, head message.Head, fromPlusAddresses bool) []string {
	var tags []string
	for _, value := range head.Values("X-Tags") {
		for tag := range strings.SplitSeq(value, ",") {
			tags = message.AppendName(tags, CleanTag(tag))
		}
	}
	if !fromPlusAddresses {
		return tags
	}
	addresses := slices.Clone(envelope.To)
	for _, a := range slices.Concat(head.To, head.Cc, head.Bcc) {
		addresses = append(addresses, a.Address)
	}
	if head.From != nil {
		addresses = append(addresses, head.From.Address)
	}
	for _, address := range addresses {
		for _, tag := range plusTags(address) {
			if _, isMarker := cutPrefixFold(tag, "run-"); !isMarker {
				tags = message.AppendName(tags, CleanTag(tag))
			}
		}
	}
	return tags
}

// CleanTag makes a tag one short line.
func CleanTag(tag string) string {
	return phrase.Clip(strings.Join(strings.Fields(strings.ToValidUTF8(tag, "")), " "), 100)
}

func plusTags(address string) []string {
	local, _ := message.SplitAddress(address)
	if _, tags, ok := strings.Cut(local, "+"); ok {
		return strings.Split(tags, "+")
	}
	return nil
}

func cutPrefixFold(s, prefix string) (string, bool) {
	if len(s) >= len(prefix) && fold.Case(s[:len(prefix)]) == prefix {
		return s[len(prefix):], true
	}
	return s, false
}
