package provider

import (
	"errors"
	"fmt"
	"maps"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
)

// SendAll stores the mails. If one is refused, none is stored, and the error is its *Refusal.
func (r *Request) SendAll(mails ...*Mail) error {
	deliveries := r.begin(mails)
	defer endAll(deliveries)

	for _, d := range deliveries {
		if err := d.check(); err != nil {
			return r.fail(err, deliveries)
		}
	}
	for i, d := range deliveries {
		if err := d.commit(); err != nil {
			return r.fail(err, deliveries[i:])
		}
	}
	return nil
}

// SendEach stores the mails that are not refused, and sets Refusal on the others. After an error none is stored.
func (r *Request) SendEach(mails []*Mail) error {
	deliveries := r.begin(mails)
	defer endAll(deliveries)

	// A hang-up makes the app send the whole batch again, so nothing is committed before all faults have been applied.
	for _, d := range deliveries {
		err := d.check()
		if isHangUp(err) {
			return r.fail(err, deliveries)
		}
		if err != nil {
			d.mail.Refusal = r.recordRefusal(err, d)
		}
	}
	for _, d := range deliveries {
		if d.mail.Refusal != nil {
			continue
		}
		if err := d.commit(); err != nil {
			d.mail.Refusal = r.recordRefusal(err, d)
		}
	}
	return nil
}

// Refuse records that a request for these mails, if any are known, was refused. It returns the refusal.
func (r *Request) Refuse(refusal *Refusal, mails ...*Mail) error {
	deliveries := r.begin(mails)
	defer endAll(deliveries)
	return r.recordRefusal(refusal, deliveries...)
}

// fail records why the mails were not stored, and returns the error for the route's handler.
func (r *Request) fail(err error, deliveries []*delivery) error {
	if hangUp, ok := errors.AsType[hangUpError](err); ok {
		r.record(message.Attempt{Reason: hangUp.reason}, deliveries)
		return err
	}
	return r.recordRefusal(err, deliveries...)
}

func (r *Request) recordRefusal(err error, deliveries ...*delivery) *Refusal {
	refusal := asRefusal(err, r.handler.log)
	reason := fmt.Sprintf("HTTP %d %s", r.route.Refuse(refusal).Status, refusal.Message)
	r.record(message.Attempt{Code: refusal.smtpCode(), Reason: reason}, deliveries)
	return refusal
}

// record stores one attempt for all the mails, so that a test which waits for any of them is told why none came.
func (r *Request) record(attempt message.Attempt, deliveries []*delivery) {
	attempt.Session = r.session()
	attempt.Session.Accepted = message.Acceptances{}
	for _, d := range deliveries {
		attempt.Envelope.From = d.envelope.From
		room := mail.MaxRecipients - len(attempt.Envelope.To)
		attempt.Envelope.To = append(attempt.Envelope.To, d.envelope.To[:min(room, len(d.envelope.To))]...)
		maps.Copy(attempt.Session.Accepted, d.tracked.Accepted())
		for _, run := range match.RunMarkers(nil, "", d.mail.head()) {
			attempt.Runs = message.AppendName(attempt.Runs, run)
		}
	}
	if err := r.handler.mails.RecordAttempt(attempt); err != nil {
		r.handler.log.Warn("provider attempt not recorded", "remote", r.HTTP.RemoteAddr, "error", err)
	}
}
