package message

import "slices"

// Envelope makes an envelope for a mail that came without one, as sendmail -t would. An empty from is the From header's.
func (h Head) Envelope(from string) Envelope {
	envelope := Envelope{From: from, To: []string{}}
	if from == "" && h.From != nil {
		envelope.From = h.From.Address
	}
	seen := map[string]bool{"": true}
	for _, recipient := range slices.Concat(h.To, h.Cc, h.Bcc) {
		if !seen[recipient.Address] {
			seen[recipient.Address] = true
			envelope.To = append(envelope.To, recipient.Address)
		}
	}
	return envelope
}
