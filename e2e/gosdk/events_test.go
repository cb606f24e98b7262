package gosdk

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/mailgun/mailgun-go/v5"
	"github.com/mailgun/mailgun-go/v5/events"
	"github.com/mailgun/mailgun-go/v5/mtypes"
	"github.com/resend/resend-go/v3"
	"github.com/sendgrid/sendgrid-go/helpers/eventwebhook"
)

type webhook struct {
	header http.Header
	body   []byte
	key    string // that verifies it
}

// sendEvent sends a mail through an SDK, and returns what the app gets for an event about it.
func sendEvent(t *testing.T, protocol string, s sdk, eventType string) webhook {
	received := make(chan webhook, 1)
	app := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		received <- webhook{header: r.Header, body: body}
	}))
	defer app.Close()
	c := start(t, "--provider-events="+protocol+"="+app.URL)
	address := c.newAddress()
	_, err := s.send(t.Context(), c.providersURL, newMail(address, "audit@example.com"))
	check(t, err)

	var answer object
	c.post("/v1/messages/"+c.claim(address).MessageID+"/events", object{"type": eventType}, &answer)
	if answer["status"] != 200.0 {
		t.Fatalf("the answer is %v", answer)
	}
	var list struct {
		Providers []struct{ Name, VerificationKey string }
	}
	check(t, json.Unmarshal(c.get("/v1/providers"), &list))
	got := <-received
	for _, provider := range list.Providers {
		if provider.Name == protocol {
			got.key = provider.VerificationKey
		}
	}
	return got
}

func TestSendGridVerifiesAnEvent(t *testing.T) {
	got := sendEvent(t, "sendgrid", sendgridSDK{}, "bounced")
	key, err := eventwebhook.ConvertPublicKeyBase64ToECDSA(got.key)
	check(t, err)
	signature := got.header.Get(eventwebhook.VerificationHTTPHeader)
	valid, err := eventwebhook.VerifySignature(key, got.body, signature, got.header.Get(eventwebhook.TimestampHTTPHeader))
	if !valid {
		t.Errorf("the signature is invalid: %v", err)
	}
}

func TestMailgunVerifiesAndParsesEachEvent(t *testing.T) {
	for eventType, want := range map[string]string{
		"delivered": "*events.Delivered", "bounced": "*events.Failed", "complained": "*events.Complained",
	} {
		got := sendEvent(t, "mailgun", mailgunSDK{}, eventType)
		var payload mtypes.WebhookPayload
		check(t, json.Unmarshal(got.body, &payload))
		client := mailgun.NewMailgun(fakeKey)
		client.SetWebhookSigningKey(got.key)
		if valid, err := client.VerifyWebhookSignature(payload.Signature); !valid {
			t.Errorf("the signature is invalid: %v", err)
		}
		if event, err := events.ParseEvent(payload.EventData); fmt.Sprintf("%T", event) != want {
			t.Errorf("%s is a %T: %v", eventType, event, err)
		}
	}
}

func TestResendVerifiesAnEvent(t *testing.T) {
	got := sendEvent(t, "resend", resendSDK{}, "complained")
	headers := resend.WebhookHeaders{
		Id:        got.header.Get("svix-id"),
		Timestamp: got.header.Get("svix-timestamp"),
		Signature: got.header.Get("svix-signature"),
	}
	options := &resend.VerifyWebhookOptions{Payload: string(got.body), Headers: headers, WebhookSecret: got.key}
	check(t, resend.NewClient(fakeKey).Webhooks.Verify(options))
}
