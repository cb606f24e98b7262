package resend

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strconv"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/provider"
)

func (*resend) SimulatorAddresses() map[string]provider.EventType {
	return map[string]provider.EventType{
		"delivered@resend.dev":  provider.Delivered,
		"bounced@resend.dev":    provider.Bounced,
		"complained@resend.dev": provider.Complained,
	}
}

func generateSecret() ([]byte, error) {
	secret := make([]byte, 24)
	_, err := rand.Read(secret)
	return []byte("whsec_" + base64.StdEncoding.EncodeToString(secret)), err
}

func (p *resend) VerificationKey() (string, error) {
	secret, err := p.key.Get()
	return string(secret), err
}

// Webhook signs as Standard Webhooks describes, under the header names of Svix.
func (p *resend) Webhook(event provider.Event) (provider.Webhook, error) {
	body, err := json.Marshal(payload(event))
	if err != nil {
		return provider.Webhook{}, err
	}
	secret, err := p.VerificationKey()
	if err != nil {
		return provider.Webhook{}, err
	}
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return provider.Webhook{}, err
	}
	id := "msg_" + rand.Text()
	signature, err := signer.Sign(id, event.At, body)
	if err != nil {
		return provider.Webhook{}, err
	}
	header := http.Header{}
	header.Set("Svix-Id", id)
	header.Set("Svix-Timestamp", strconv.FormatInt(event.At.Unix(), 10))
	header.Set("Svix-Signature", signature)
	return provider.Webhook{Header: header, Body: body}, nil
}

func payload(event provider.Event) provider.Object {
	data := provider.Merge(event.Data, provider.Object{
		"email_id":   event.MailID,
		"message_id": "<" + event.Mail.MessageID + ">",
		"created_at": message.Time{Time: event.Mail.ReceivedAt},
		"to":         []string{event.Recipient},
		"subject":    event.Mail.Subject,
	})
	if event.Type == provider.Bounced {
		data["bounce"] = provider.Object{"type": "Permanent", "subType": "General", "message": provider.BounceReply}
	}
	return provider.Object{"type": "email." + event.Type, "created_at": message.Time{Time: event.At}, "data": data}
}
