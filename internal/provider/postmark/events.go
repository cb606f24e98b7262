package postmark

import (
	"encoding/json"
	"math/rand/v2"

	"github.com/catcher-mail/catcher/internal/provider"
)

const (
	softBounceAddress = "softbounce@bounce-testing.postmarkapp.com"
	serverID          = 1
)

func (postmark) SimulatorAddresses() map[string]provider.EventType {
	return map[string]provider.EventType{
		"hardbounce@bounce-testing.postmarkapp.com": provider.Bounced,
		softBounceAddress: provider.Bounced,
	}
}

// VerificationKey is empty: Postmark does not sign. Apps put a login in the webhook's URL instead.
func (postmark) VerificationKey() (string, error) { return "", nil }

func (postmark) Webhook(event provider.Event) (provider.Webhook, error) {
	common := provider.Object{"MessageID": event.MailID, "ServerID": serverID}
	body, err := json.Marshal(provider.Merge(event.Data, common, record(event)))
	return provider.Webhook{Body: body}, err
}

var (
	hardBounce = provider.Object{
		"RecordType": "Bounce", "Type": "HardBounce", "TypeCode": 1, "Name": "Hard bounce",
		"Description": "The server was unable to deliver the message.", "Details": provider.BounceReply,
		"Inactive": true, "CanActivate": true,
	}
	softBounce = provider.Object{
		"RecordType": "Bounce", "Type": "SoftBounce", "TypeCode": 4096, "Name": "Soft bounce",
		"Description": "The message could not be delivered for now.", "Details": "452 4.2.2 The mailbox is full",
		"Inactive": false, "CanActivate": true,
	}
	spamComplaint = provider.Object{
		"RecordType": "SpamComplaint", "Type": "SpamComplaint", "TypeCode": 100001, "Name": "Spam complaint",
		"Description": "The recipient marked the message as spam.", "Details": "",
		"Inactive": true, "CanActivate": false,
	}
)

func record(event provider.Event) provider.Object {
	if event.Type == provider.Delivered {
		return provider.Object{
			"RecordType":  "Delivery",
			"Recipient":   event.Recipient,
			"DeliveredAt": event.At,
			"Details":     provider.DeliveryReply,
		}
	}
	kind := hardBounce
	switch {
	case event.Type == provider.Complained:
		kind = spamComplaint
	case provider.WithoutLabel(event.Recipient) == softBounceAddress:
		kind = softBounce
	}
	return provider.Merge(kind, provider.Object{
		"ID":            rand.Int32(),
		"Email":         event.Recipient,
		"From":          event.Mail.Envelope.From,
		"Subject":       event.Mail.Subject,
		"BouncedAt":     event.At,
		"DumpAvailable": false,
	})
}
