package provider

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/catcher-mail/catcher/internal/fault"
	"github.com/catcher-mail/catcher/internal/message"
)

// delivery is one mail of a request, from its checks to its commit. It is what a transaction is in SMTP.
type delivery struct {
	request   *Request
	mail      *Mail
	envelope  message.Envelope
	tracked   *fault.Transaction // shows the delivery to waiting tests, and finds its faults
	batchSize int
	raw       []byte // set by check, unless the mail is one of a batch
}

// begin opens a delivery for each mail. The caller ends them.
func (r *Request) begin(mails []*Mail) []*delivery {
	user := r.user()
	var deliveries []*delivery
	for _, m := range mails {
		d := &delivery{request: r, mail: m, envelope: m.Envelope(), batchSize: len(mails)}
		d.tracked = r.handler.faults.Begin(user)
		for _, recipient := range d.envelope.To {
			d.tracked.AddRecipient(recipient)
		}
		deliveries = append(deliveries, d)
	}
	return deliveries
}

func endAll(deliveries []*delivery) {
	for _, d := range deliveries {
		d.tracked.End()
	}
}

// check returns a *Refusal or a hangUpError if the mail is not to be stored.
func (d *delivery) check() error {
	if d.mail.Refusal != nil {
		return d.mail.Refusal
	}
	raw, err := d.compose()
	if err != nil {
		return err
	}
	// The mails of a batch are composed again at their commit. Together they can be a thousand times the request's size.
	if d.batchSize == 1 {
		d.raw = raw
	}
	return d.applyFaults()
}

// compose returns the mail's bytes, if they are within the limits.
func (d *delivery) compose() ([]byte, error) {
	maxSize := d.request.handler.mails.MaxSize()
	if int64(len(d.request.Body)) > maxSize {
		return nil, overMaxSize("request", maxSize)
	}
	raw, refusal := d.mail.bytes(maxSize)
	if refusal != nil {
		return nil, refusal
	}
	if limit := d.request.route.MaxMailSize; len(raw) > limit {
		text := fmt.Sprintf("The mail has %d bytes, and the provider's limit is %d.", len(raw), limit)
		return nil, &Refusal{Cause: TooLarge, Message: text}
	}
	if int64(len(raw)) > maxSize {
		return nil, overMaxSize("mail", maxSize)
	}
	return raw, nil
}

func (d *delivery) commit() error {
	raw := d.raw
	if raw == nil {
		var err error
		raw, err = d.compose()
		if err != nil {
			return err
		}
	}
	session, err := d.session()
	if err != nil {
		return err
	}
	_, err = d.request.handler.mails.Deliver(d.envelope, session, bytes.NewReader(raw))
	return err
}

func (d *delivery) session() (message.Session, error) {
	session := d.request.session()
	session.ProviderMessageID = d.mail.ID
	session.Accepted = d.tracked.Accepted()
	session.Warnings = d.mail.Warnings
	if d.batchSize == 1 {
		session.Transcript += "\n" + d.request.describeBody()
	} else {
		session.Transcript += fmt.Sprintf("\nThe body held %d mails, and is not kept.\n", d.batchSize)
	}
	var err error
	session.ProviderData, err = json.Marshal(d.mail.EventData)
	return session, err
}
