package web

import (
	"context"
	"net/http"
	"slices"

	"github.com/catcher-mail/catcher/internal/body"
	"github.com/catcher-mail/catcher/internal/check"
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/web/templates"
)

func (h *handlers) message(w http.ResponseWriter, r *http.Request) error {
	location := h.location(r)
	summary, err := h.mails.Summary(location.Message)
	if err != nil {
		answer := problem.Logged(h.log, err)
		return h.showBesideList(w, r, answer.Status, answer.Title, templates.Problem(location, answer))
	}
	facts, err := h.facts(r.Context(), location, summary)
	if err != nil {
		return err
	}
	switch r.Header.Get(regionHeader) {
	case "facts":
		return render(w, r, http.StatusOK, templates.Marks(facts))
	case "history":
		return render(w, r, http.StatusOK, templates.History(facts))
	}
	view, err := h.open(r, facts)
	if err != nil {
		return err
	}
	return h.showBesideList(w, r, http.StatusOK, templates.Subject(view.Subject), templates.Reader(view))
}

// facts reads what can change while a mail is open, without parsing it.
func (h *handlers) facts(ctx context.Context, location templates.Location, m *message.Summary) (templates.Facts, error) {
	releases, err := h.releases.List(m)
	if err != nil {
		return templates.Facts{}, err
	}
	facts := templates.Facts{Location: location, Summary: m, Releases: releases}
	var seen []string
	for _, claim := range m.Claims {
		if slices.Contains(seen, claim.ID) {
			continue
		}
		seen = append(seen, claim.ID)
		if receipt, err := h.claims.Receipt(claim.ID); err == nil { // the claim may have been released just now
			facts.Receipts = append(facts.Receipts, receipt)
		}
	}
	if len(m.Envelope.To) == 0 {
		return facts, nil
	}
	sameRecipient := match.Where(match.To(m.Envelope.To[0]))
	earlier, err := h.mails.List(ctx, sameRecipient, mail.ListOptions{Limit: pageSize, Before: m.Cursor, SkipPreview: true})
	if err != nil {
		return facts, err
	}
	newestFirst := append([]*message.Summary{m}, earlier.Messages...)
	facts.DuplicateOf = findDuplicates(newestFirst)[m.ID]
	return facts, nil
}

// open parses the mail, or the attached one that the request names.
func (h *handlers) open(r *http.Request, facts templates.Facts) (*templates.Message, error) {
	mail, attached, err := h.readMail(r)
	if err != nil {
		return nil, err
	}
	view := &templates.Message{
		Facts:      facts,
		Attached:   attached,
		Parsed:     mail.Parsed,
		Links:      mail.Links(),
		Invites:    invites(mail.Parsed),
		CanRelease: h.options.Relay != nil,
	}
	if attached != nil {
		view.Summary = attachedSummary(facts.Summary, mail.Parsed, attached.Part)
	} else if view.Session, err = h.mails.Session(facts.Summary); err != nil {
		return nil, err
	}
	if view.Preview == nil {
		view.Preview = mail.Preview()
	}
	return view, h.loadTab(r.Context(), view, mail)
}

// loadTab adds what is slow to get and is shown only on the chosen tab.
func (h *handlers) loadTab(ctx context.Context, view *templates.Message, mail *body.Body) (err error) {
	switch view.ChosenTab() {
	case "html":
		view.HasRemote = hasRemoteContent(view.Parsed)
	case "text":
		view.Text = mail.Text()
	case "links":
		view.MisleadingLabels = check.MisleadingLabels(view.Parsed.HTML)
	case "checks":
		view.Checks = templates.Checks{LinkHosts: h.checks.LinkHosts(), SpamServer: h.checks.SpamServer()}
		view.Checks.Report, err = h.checks.Check(ctx, view.ID)
	case "raw":
		view.Raw = mail.Raw
	}
	return err
}
