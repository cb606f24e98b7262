package web

import (
	"context"
	"net/http"
	"slices"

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
	view, err := h.open(r.Context(), facts)
	if err != nil {
		return err
	}
	return h.showBesideList(w, r, http.StatusOK, templates.Subject(summary.Subject), templates.Reader(view))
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

// open parses the mail. Anything else that is slow is loaded only for the tab that shows it.
func (h *handlers) open(ctx context.Context, facts templates.Facts) (*templates.Message, error) {
	m, err := h.mails.Load(ctx, facts.Summary, match.PartBody, match.PartPreview)
	if err != nil {
		return nil, err
	}
	view := &templates.Message{
		Facts:      facts,
		Parsed:     m.Body.Parsed,
		Links:      m.Body.Links(),
		CanRelease: h.options.Relay != nil,
	}
	view.Invites = invites(view.Parsed)
	session, err := h.mails.Session(m.Summary)
	if err != nil {
		return nil, err
	}
	view.Session = session
	switch view.ChosenTab() {
	case "html":
		view.HasRemote = hasRemoteContent(view.Parsed)
	case "text":
		view.Text = m.Body.Text()
	case "checks":
		view.Checks = templates.Checks{LinkHosts: h.checks.LinkHosts(), SpamServer: h.checks.SpamServer()}
		view.Checks.Report, err = h.checks.Check(ctx, m.ID)
	case "raw":
		view.Raw, err = h.mails.Raw(m.Summary)
	}
	if err != nil {
		return nil, err
	}
	return view, nil
}
