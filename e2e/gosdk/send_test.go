package gosdk

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

// testedSDK has a part of the error that the SDK gives for an invalid address.
type testedSDK struct {
	sdk
	name, protocol, refusal string
}

var sdks = []testedSDK{
	{sesV1SDK{}, "SES v1", "ses", "api error InvalidParameterValue: Missing final '@domain'"},
	{sesV2SDK{}, "SES v2", "ses", "BadRequestException: Missing final '@domain'"},
	{sendgridSDK{}, "SendGrid", "sendgrid", "personalizations.0.bcc.0.email"},
	{mailgunSDK{}, "Mailgun", "mailgun", "bcc parameter is not a valid address"},
	{resendSDK{}, "Resend", "resend", "Invalid `bcc` field"},
}

func forEachSDK(t *testing.T, test func(*testing.T, *catcher, testedSDK)) {
	for _, s := range sdks {
		t.Run(s.name, func(t *testing.T) { test(t, start(t), s) })
	}
}

func newMail(to, bcc string) mail {
	m := mail{to: to, bcc: bcc, subject: "Grüße, 世界 🎉", text: "Your code is 481516"}
	for value := range 256 {
		m.file = append(m.file, byte(value))
	}
	return m
}

func TestMailKeepsItsBccSubjectAndAttachment(t *testing.T) {
	forEachSDK(t, func(t *testing.T, c *catcher, s testedSDK) {
		sent := newMail("reader@example.com", c.newAddress())
		id, err := s.send(t.Context(), c.providersURL, sent)
		check(t, err)

		claimed := c.claim(sent.bcc)
		got := c.open(claimed)
		if claimed.Code != "481516" || got.Subject != sent.subject || !slices.Equal(got.Envelope.To, []string{sent.to, sent.bcc}) {
			t.Errorf("code %q in %+v", claimed.Code, got)
		}
		if got.Session.Protocol != s.protocol || got.Session.ProviderMessageID != id {
			t.Errorf("session = %+v, want the ID %s", got.Session, id)
		}
		if bytes.Contains(c.get("/v1/messages/"+claimed.MessageID+"/raw"), []byte(sent.bcc)) {
			t.Error("the mail shows its Bcc")
		}
		if len(got.Attachments) != 1 || got.Attachments[0].Filename != filename || !bytes.Equal(c.get(got.Attachments[0].URL), sent.file) {
			t.Errorf("the attachment differs: %+v", got.Attachments)
		}
	})
}

func TestEachEntryOfABatchIsItsOwnMail(t *testing.T) {
	forEachSDK(t, func(t *testing.T, c *catcher, s testedSDK) {
		codes := map[string]string{c.newAddress(): "234290", c.newAddress(): "108416"}
		check(t, s.sendBatch(t.Context(), c.providersURL, codes))
		for address, code := range codes {
			claimed := c.claim(address)
			if to := c.open(claimed).Envelope.To; claimed.Code != code || len(to) != 1 {
				t.Errorf("code %q for %q, want %q for %s", claimed.Code, to, code, address)
			}
		}
	})
}

func TestRefusalIsTheSDKsErrorAndTheVerdict(t *testing.T) {
	forEachSDK(t, func(t *testing.T, c *catcher, s testedSDK) {
		address := c.newAddress()
		_, err := s.send(t.Context(), c.providersURL, newMail(address, "nobody"))
		if err == nil || !strings.Contains(err.Error(), s.refusal) {
			t.Errorf("error = %v, want %s", err, s.refusal)
		}
		if claimed := c.claim(address); claimed.Verdict != "smtp_rejected" {
			t.Errorf("%s: %s", claimed.Verdict, claimed.Explanation)
		}
	})
}
