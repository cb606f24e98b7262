package mailgun

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/provider"
)

// The lengths of Mailgun's own values, in bytes before they are written as hex.
const (
	keyLength   = 16
	tokenLength = 25
)

func (*mailgun) SimulatorAddresses() map[string]provider.EventType { return nil }

func generateKey() ([]byte, error) { return []byte(randomHex(keyLength)), nil }

func randomHex(length int) string {
	random := make([]byte, length)
	_, _ = rand.Read(random) // never fails
	return hex.EncodeToString(random)
}

// VerificationKey returns what Mailgun calls the HTTP webhook signing key.
func (p *mailgun) VerificationKey() (string, error) {
	key, err := p.key.Get()
	return string(key), err
}

func (p *mailgun) Webhook(event provider.Event) (provider.Webhook, error) {
	key, err := p.key.Get()
	if err != nil {
		return provider.Webhook{}, err
	}
	timestamp := strconv.FormatInt(event.At.Unix(), 10)
	token := randomHex(tokenLength)
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(timestamp + token))
	body, err := json.Marshal(provider.Object{
		"signature":  provider.Object{"timestamp": timestamp, "token": token, "signature": hex.EncodeToString(mac.Sum(nil))},
		"event-data": eventData(event),
	})
	return provider.Webhook{Body: body}, err
}

var fieldsByType = map[provider.EventType]provider.Object{
	provider.Delivered: {
		"event": "delivered", "log-level": "info",
		"delivery-status": provider.Object{"code": 250, "message": provider.DeliveryReply, "description": "", "attempt-no": 1},
	},
	provider.Bounced: {
		"event": "failed", "log-level": "error", "severity": "permanent", "reason": "bounce",
		"delivery-status": provider.Object{"code": 550, "message": provider.BounceReply, "description": "", "attempt-no": 1},
	},
	provider.Complained: {"event": "complained", "log-level": "warn"},
}

func eventData(event provider.Event) provider.Object {
	_, recipientDomain := message.SplitAddress(event.Recipient)
	headers := provider.Object{
		"message-id": strings.Trim(event.MailID, "<>"),
		"from":       event.Mail.Envelope.From,
		"to":         event.Recipient,
		"subject":    event.Mail.Subject,
	}
	return provider.Merge(event.Data, fieldsByType[event.Type], provider.Object{
		"id":               rand.Text(),
		"timestamp":        float64(event.At.UnixMilli()) / 1000,
		"recipient":        event.Recipient,
		"recipient-domain": recipientDomain,
		"envelope":         provider.Object{"sender": event.Mail.Envelope.From, "targets": event.Recipient, "transport": "smtp"},
		"message":          provider.Object{"headers": headers, "size": event.Mail.Size},
	})
}
