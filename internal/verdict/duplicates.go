package verdict

import (
	"slices"
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
)

// Duplicates groups the IDs of mails that have a recipient and their subject in common, in the order given.
func Duplicates(mails []*message.Summary) [][]string {
	type likeness struct{ recipient, subject string }
	var order []likeness
	alike := map[likeness][]string{}
	for _, m := range mails {
		for _, recipient := range mainRecipients(m) {
			key := likeness{recipient, m.Subject}
			alike[key] = append(alike[key], m.ID)
			if len(alike[key]) == 2 {
				order = append(order, key)
			}
		}
	}
	groups := [][]string{}
	listed := map[string]bool{} // the same mails to several recipients are one group
	for _, key := range order {
		group := strings.Join(alike[key], " ")
		if !listed[group] {
			listed[group] = true
			groups = append(groups, alike[key])
		}
	}
	return groups
}

// mainRecipients leaves out the copies, such as a Bcc to an archive, of a mail that has a recipient in its To header.
func mainRecipients(m *message.Summary) []string {
	inHeader := map[string]bool{}
	for _, to := range m.To {
		inHeader[message.CanonicalAddress(to.Address)] = true
	}
	main := slices.DeleteFunc(m.Envelope.Recipients(), func(recipient string) bool { return !inHeader[recipient] })
	if len(main) == 0 {
		return m.Envelope.Recipients()
	}
	return main
}
