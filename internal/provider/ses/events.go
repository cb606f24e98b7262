package ses

import (
	"encoding/json"

	"github.com/google/uuid"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/provider"
)

const suppressedAddress = "suppressionlist@simulator.amazonses.com"

func (*ses) SimulatorAddresses() map[string]provider.EventType {
	return map[string]provider.EventType{
		"success@simulator.amazonses.com":   provider.Delivered,
		"ooto@simulator.amazonses.com":      provider.Delivered,
		"bounce@simulator.amazonses.com":    provider.Bounced,
		suppressedAddress:                   provider.Bounced,
		"complaint@simulator.amazonses.com": provider.Complained,
	}
}

func (p *ses) Webhook(event provider.Event) (provider.Webhook, error) {
	text, err := json.Marshal(notification(event))
	if err != nil {
		return provider.Webhook{}, err
	}
	return p.snsWebhook(string(text), event.At, event.Data.Text("baseURL"))
}

// notification has both notificationType and eventType. SES gives one of them, by how the topic was set up.
func notification(event provider.Event) provider.Object {
	at := message.Time{Time: event.At}
	fields := provider.Object{"mail": describeMail(event)}
	var kind string
	switch event.Type {
	case provider.Delivered:
		kind = "Delivery"
		fields["delivery"] = provider.Object{
			"timestamp":            at,
			"recipients":           []string{event.Recipient},
			"smtpResponse":         provider.DeliveryReply,
			"processingTimeMillis": event.At.Sub(event.Mail.ReceivedAt).Milliseconds(),
		}
	case provider.Bounced:
		kind = "Bounce"
		fields["bounce"] = bounce(event)
	case provider.Complained:
		kind = "Complaint"
		fields["complaint"] = provider.Object{
			"timestamp":             at,
			"feedbackId":            uuid.NewString(),
			"complaintFeedbackType": "abuse",
			"complainedRecipients":  []provider.Object{{"emailAddress": event.Recipient}},
		}
	}
	fields["notificationType"] = kind
	fields["eventType"] = kind
	return fields
}

func bounce(event provider.Event) provider.Object {
	subType := "General"
	if provider.WithoutLabel(event.Recipient) == suppressedAddress {
		subType = "Suppressed"
	}
	recipient := provider.Object{
		"emailAddress":   event.Recipient,
		"action":         "failed",
		"status":         "5.1.1",
		"diagnosticCode": "smtp; " + provider.BounceReply,
	}
	return provider.Object{
		"timestamp":         message.Time{Time: event.At},
		"feedbackId":        uuid.NewString(),
		"bounceType":        "Permanent",
		"bounceSubType":     subType,
		"bouncedRecipients": []provider.Object{recipient},
	}
}

func describeMail(event provider.Event) provider.Object {
	m := event.Mail
	to := []string{}
	for _, recipient := range m.To {
		to = append(to, recipient.Address)
	}
	return provider.Object{
		"timestamp":        message.Time{Time: m.ReceivedAt},
		"messageId":        event.MailID,
		"source":           m.Envelope.From,
		"sendingAccountId": accountID,
		"destination":      m.Envelope.To,
		"tags":             event.Data["tags"],
		"commonHeaders": provider.Object{
			"from":      []string{m.Envelope.From},
			"to":        to,
			"subject":   m.Subject,
			"messageId": event.MailID,
		},
	}
}
