package message

import (
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/fold"
)

// maxNames bounds the runs, and the tags, that one mail's own text can create.
const maxNames = 1000

// PostingKeys returns the keys under which a mail is filed at its commit, and by which it wakes those who wait for it.
func (s *Summary) PostingKeys() []string {
	var keys []string
	for _, recipient := range s.Envelope.Recipients() {
		keys = append(keys, RecipientKey(recipient))
	}
	for _, run := range s.Runs {
		keys = append(keys, RunKey(run))
	}
	for _, tag := range s.Tags {
		keys = append(keys, TagKey(tag))
	}
	return keys
}

// RecipientKey is the posting key of all mail for a canonical address.
func RecipientKey(address string) string { return "to:" + address }

// IsRecipientKey reports whether a posting key is a RecipientKey.
func IsRecipientKey(key string) bool { return strings.HasPrefix(key, RecipientKey("")) }

// RunKey is the posting key of a run's mail.
func RunKey(id string) string { return "run:" + fold.Case(id) }

// TagKey is the posting key of a tag's mail.
func TagKey(tag string) string { return "tag:" + fold.Case(tag) }

// AppendName adds a run ID or tag unless it is empty or, ignoring case, there already.
func AppendName(names []string, name string) []string {
	if name == "" || len(names) >= maxNames || HasName(names, name) {
		return names
	}
	return append(names, name)
}

// HasName reports whether a run ID or tag is among names, ignoring case.
func HasName(names []string, want string) bool {
	want = fold.Case(want)
	return slices.ContainsFunc(names, func(name string) bool { return fold.Case(name) == want })
}
