package web

import (
	"context"
	"net/http"
	"slices"

	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/web/templates"
)

func (d *door) message(w http.ResponseWriter, r *http.Request) error {
	at := d.place(r)
	summary, err := d.box.Summary(at.Message)
	if err != nil {
		refused := d.box.Refusal(err)
		return d.showBesideList(w, r, refused.Status, refused.Title, templates.Problem(at, refused))
	}
	facts, err := d.facts(r.Context(), at, summary)
	if err != nil {
		return err
	}
	if r.Header.Get(regionHeader) == "facts" {
		return render(w, r, http.StatusOK, templates.Marks(facts))
	}
	view, err := d.open(facts)
	if err != nil {
		return err
	}
	return d.showBesideList(w, r, http.StatusOK, templates.Subject(summary.Subject), templates.Reader(view))
}

// facts reads what can change while a mail is open, without opening it.
func (d *door) facts(ctx context.Context, at templates.Place, m *message.Summary) (templates.Facts, error) {
	facts := templates.Facts{Place: at, Summary: m}
	var seen []string
	for _, claim := range m.Claims {
		if slices.Contains(seen, claim.ID) {
			continue
		}
		seen = append(seen, claim.ID)
		if receipt, err := d.box.ClaimReceipt(claim); err == nil { // it may have been given back just now
			facts.Receipts = append(facts.Receipts, receipt)
		}
	}
	if len(m.Envelope.To) == 0 {
		return facts, nil
	}
	earlier, err := d.box.List(ctx, match.Where(match.To(m.Envelope.To[0])), inbox.ListOptions{Limit: pageSize, Before: m.Cursor, Bare: true})
	facts.Repeats = repeats(append([]*message.Summary{m}, earlier.Messages...))[m.ID]
	return facts, err
}

// open reads the mail, and of the costly things only what the chosen tab shows.
func (d *door) open(facts templates.Facts) (*templates.Message, error) {
	m := d.box.Open(facts.Summary)
	view := &templates.Message{Facts: facts, Parsed: m.Parsed(), Links: m.Content().Links(), CanRelease: d.options.CanRelease}
	view.Summary = m.Digested()
	view.Invites = invites(view.Parsed)
	var err error
	if view.Session, err = d.box.Session(m.Summary); err != nil {
		return nil, err
	}
	switch view.ChosenTab() {
	case "html":
		view.HasRemote = hasRemoteContent(view.Parsed.HTML)
	case "text":
		view.Text = m.Content().Text()
	case "checks":
		view.Checks = templates.Checks{LinkHosts: d.box.LinkHosts(), SpamServer: d.box.SpamServer()}
		view.Checks.Report, err = d.box.Checks(m.ID)
	case "raw":
		view.Raw, err = d.box.Raw(m.Summary)
	}
	if err != nil {
		return nil, err
	}
	return view, m.Err()
}
