package web

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/web/templates"
)

const (
	deliveriesPerPage = 100
	attemptsPerRead   = 200
	// maxAttemptsPerPage bounds the cost of a page whose deliveries each have many recipients.
	maxAttemptsPerPage = 3000
)

func (h *handlers) refused(w http.ResponseWriter, r *http.Request) error {
	page := h.page(r, templates.RefusedSection, "Refused deliveries")
	before, _ := strconv.ParseInt(page.Before, 10, 64) // 0, the newest, unless it is a number
	deliveries, olderBefore, err := h.refusedDeliveries(before)
	if err != nil {
		return err
	}
	return h.show(w, r, http.StatusOK, page, templates.Refused(page.Location, h.faults.Rules(), deliveries, olderBefore))
}

// refusedDeliveries reads one page, newest first. olderBefore is where the next page starts, or 0 if there is none.
func (h *handlers) refusedDeliveries(before int64) (deliveries []message.Attempt, olderBefore int64, err error) {
	for read := 0; ; read += attemptsPerRead {
		attempts, err := h.mails.AttemptsBefore(before, attemptsPerRead)
		if err != nil || len(attempts) == 0 {
			return deliveries, 0, err
		}
		if read >= maxAttemptsPerPage {
			return deliveries, before, nil
		}
		for _, attempt := range attempts {
			i := slices.IndexFunc(deliveries, func(d message.Attempt) bool { return isSameDelivery(d, attempt) })
			switch {
			case i >= 0:
				deliveries[i].Envelope.To = slices.Concat(attempt.Envelope.To, deliveries[i].Envelope.To)
			case len(deliveries) == deliveriesPerPage:
				return deliveries, before, nil
			default:
				deliveries = append(deliveries, attempt)
			}
			before = attempt.Seq
		}
	}
}

// isSameDelivery reports whether an attempt is one more recipient that was refused in the same way on the same
// connection. SMTP refuses each recipient by itself. A recipient that comes again is a retry, and is listed apart.
func isSameDelivery(delivery, attempt message.Attempt) bool {
	return attempt.Session.Remote == delivery.Session.Remote &&
		attempt.Envelope.From == delivery.Envelope.From &&
		attempt.Reason == delivery.Reason &&
		len(attempt.Envelope.To) == 1 &&
		!slices.Contains(delivery.Envelope.To, attempt.Envelope.To[0])
}
