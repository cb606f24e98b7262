package verdict

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
)

// Duplicates groups the IDs of mails that have a recipient and their subject in common, in the order given.
func Duplicates(mails []*message.Summary) [][]string {
	type likeness struct{ recipient, subject string }
	var order []likeness
	alike := map[likeness][]string{}
	for _, m := range mails {
		for _, recipient := range m.Envelope.Recipients() {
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
		if group := strings.Join(alike[key], " "); !listed[group] {
			listed[group] = true
			groups = append(groups, alike[key])
		}
	}
	return groups
}
