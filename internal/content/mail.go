package content

import (
	"context"
	"errors"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
)

// ErrUnreadable means that the parser crashed on a mail.
var ErrUnreadable = errors.New("the parser failed")

// Mail is a stored mail whose parts are loaded on request. One goroutine uses it, and closes it.
//
// A loaded body holds a share of the budget until Close. So that nobody waits for a share that they hold themselves,
// close one mail before loading the body of another, and before any slow write to the network.
type Mail struct {
	match.Mail
	loader     *Loader
	holdsShare bool
}

// Mail returns a mail of which only the summary is loaded.
func (l *Loader) Mail(summary *message.Summary) *Mail {
	return &Mail{Mail: match.Mail{Summary: summary}, loader: l}
}

// Close gives back the body's share of the budget. What has been loaded can still be read.
func (m *Mail) Close() {
	if m.holdsShare {
		m.holdsShare = false
		m.loader.release(m.Summary)
	}
}

// Load loads the parts that are not loaded yet. It returns store.ErrNotFound for a mail that has been deleted.
func (m *Mail) Load(ctx context.Context, parts ...match.Part) error {
	for _, part := range parts {
		if m.Has(part) {
			continue
		}
		var err error
		switch part {
		case match.PartSearchText:
			err = m.loadSearchText(ctx)
		case match.PartHead:
			err = m.loadHead()
		case match.PartPreview:
			err = m.loadPreview(ctx)
		case match.PartBody:
			err = m.loadBody(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Matches loads as much as the term needs, and reports whether the mail meets it.
func (m *Mail) Matches(ctx context.Context, term match.Term) (bool, error) {
	for {
		answer, missing := term.Evaluate(&m.Mail)
		if answer != match.Maybe {
			return answer == match.Yes, nil
		}
		if err := m.Load(ctx, missing); err != nil {
			return false, err
		}
	}
}

func (m *Mail) loadBody(ctx context.Context) error {
	parsed, err := m.loader.acquire(ctx, m.Summary)
	if err != nil {
		return err
	}
	m.holdsShare = true
	m.Body = parsed
	m.Head = &parsed.Parsed.Head
	return nil
}

func (m *Mail) loadHead() error {
	start, err := m.loader.db.Contents.Start(m.Summary)
	if err != nil {
		return err
	}
	m.Head = new(message.ReadHead(start))
	return nil
}

func (m *Mail) loadPreview(ctx context.Context) error {
	if err := m.Load(ctx, match.PartBody); err != nil {
		return err
	}
	m.Preview = m.Body.Preview()
	return nil
}

// loadSearchText takes the text from the index if it is there, which saves a parse.
func (m *Mail) loadSearchText(ctx context.Context) error {
	if m.Body == nil && m.Preview != nil {
		texts, err := m.loader.db.Index.Texts(store.Span{After: m.Seq - 1, UpTo: m.Seq})
		if err != nil {
			return err
		}
		if len(texts) == 1 && texts[0].Text != "" {
			m.SearchText = texts[0].Text
			return nil
		}
	}
	if err := m.Load(ctx, match.PartBody); err != nil {
		return err
	}
	m.SearchText = match.SearchText(m.Summary, m.Body)
	return nil
}
