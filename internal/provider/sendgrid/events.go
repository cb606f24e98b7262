package sendgrid

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/catcher-mail/catcher/internal/provider"
)

func (*sendgrid) SimulatorAddresses() map[string]provider.EventType { return nil }

func generateKey() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	return x509.MarshalECPrivateKey(key)
}

func (p *sendgrid) privateKey() (*ecdsa.PrivateKey, error) {
	stored, err := p.key.Get()
	if err != nil {
		return nil, err
	}
	return x509.ParseECPrivateKey(stored)
}

// VerificationKey returns the public key as SendGrid's settings show it: DER, in base64.
func (p *sendgrid) VerificationKey() (string, error) {
	key, err := p.privateKey()
	if err != nil {
		return "", err
	}
	public, err := x509.MarshalPKIXPublicKey(&key.PublicKey)
	return base64.StdEncoding.EncodeToString(public), err
}

func (p *sendgrid) Webhook(event provider.Event) (provider.Webhook, error) {
	body, err := json.Marshal([]provider.Object{payload(event)})
	if err != nil {
		return provider.Webhook{}, err
	}
	body = append(body, "\r\n"...) // as SendGrid does, so an app that verifies re-encoded JSON fails here too
	key, err := p.privateKey()
	if err != nil {
		return provider.Webhook{}, err
	}
	timestamp := strconv.FormatInt(event.At.Unix(), 10)
	digest := sha256.Sum256([]byte(timestamp + string(body)))
	signature, err := ecdsa.SignASN1(rand.Reader, key, digest[:])
	if err != nil {
		return provider.Webhook{}, err
	}
	header := http.Header{}
	header.Set("X-Twilio-Email-Event-Webhook-Signature", base64.StdEncoding.EncodeToString(signature))
	header.Set("X-Twilio-Email-Event-Webhook-Timestamp", timestamp)
	return provider.Webhook{Header: header, Body: body}, nil
}

var fieldsByType = map[provider.EventType]provider.Object{
	provider.Delivered: {"event": "delivered", "response": provider.DeliveryReply},
	provider.Bounced: {
		"event": "bounce", "type": "bounce", "status": "5.1.1", "reason": provider.BounceReply,
		"bounce_classification": "Invalid Address",
	},
	provider.Complained: {"event": "spamreport"},
}

func payload(event provider.Event) provider.Object {
	return provider.Merge(event.Data, fieldsByType[event.Type], provider.Object{
		"email":         event.Recipient,
		"timestamp":     event.At.Unix(),
		"smtp-id":       "<" + event.Mail.MessageID + ">",
		"sg_event_id":   newMessageID(),
		"sg_message_id": event.MailID + ".catcher-" + event.Mail.ID + ".0", // apps cut it at the first dot
	})
}
