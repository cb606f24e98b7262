package provider

import (
	"net/http"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

// EventType is what became of a mail.
type EventType string

// The events that every provider reports.
const (
	Delivered  EventType = "delivered"
	Bounced    EventType = "bounced"
	Complained EventType = "complained"
)

// The replies that events quote from the recipient's server.
const (
	DeliveryReply = "250 2.0.0 OK"
	BounceReply   = "550 5.1.1 The mailbox does not exist"
)

// Event is what became of a mail for one recipient.
type Event struct {
	Type      EventType
	At        time.Time // in UTC
	Recipient string
	Mail      *message.Summary
	MailID    string // the Mail's ID
	Data      Object // the Mail's EventData
}

// Webhook is the request that tells an app of an event. Its content type is JSON unless Header says otherwise.
type Webhook struct {
	Header http.Header
	Body   []byte
}
