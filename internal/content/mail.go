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
// close one mail before loading the body of another, and use CloseAfter for a write to the network.
type Mail struct {
	match.Mail
	loader *Loader
	shared *sharedBody // set while the body holds a share
}

// Mail returns a mail of which only the summary is loaded.
func (l *Loader) Mail(summary *message.Summary) *Mail {
	return &Mail{Mail: match.Mail{Summary: summary}, loader: l}
}

// Close gives back the body's share of the budget. What has been loaded can still be read.
func (m *Mail) Close() {
	if m.shared != nil {
		m.shared = nil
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
		var answer match.Answer
		var missing match.Part
		err := m.work(ctx, func() error {
			answer, missing = term.Evaluate(&m.Mail)
			return nil
		})
		if err != nil || answer != match.Maybe {
			return answer == match.Yes, err
		}
		if err := m.loadToDecide(ctx, missing); err != nil {
			return false, err
		}
	}
}

// loadToDecide loads the part that a term has asked for or, where that is a search text which takes a parse, only the
// body. The body often decides the term, and that saves folding all its text.
func (m *Mail) loadToDecide(ctx context.Context, missing match.Part) error {
	if missing != match.PartSearchText || m.Body != nil {
		return m.Load(ctx, missing)
	}
	if err := m.loadIndexedText(); err != nil || m.SearchText != "" {
		return err
	}
	return m.loadBody(ctx)
}

// work runs do, which reads the body if that is loaded. Those who share a body take turns.
func (m *Mail) work(ctx context.Context, do func() error) error {
	if m.shared == nil {
		return do()
	}
	return m.shared.work(ctx, do)
}

func (m *Mail) loadBody(ctx context.Context) (err error) {
	if m.shared, err = m.loader.acquire(ctx, m.Summary); err != nil {
		return err
	}
	m.Body = m.shared.body
	m.Head = &m.Body.Parsed.Head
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
	return m.work(ctx, func() error {
		m.Preview = m.Body.Preview()
		return nil
	})
}

func (m *Mail) loadSearchText(ctx context.Context) error {
	if m.Body == nil {
		if err := m.loadIndexedText(); err != nil || m.SearchText != "" {
			return err
		}
		if err := m.loadBody(ctx); err != nil {
			return err
		}
	}
	if m.shared == nil { // the mail has been closed
		m.SearchText = match.SearchText(m.Summary, m.Body)
		return nil
	}
	return m.shared.work(ctx, func() error {
		if m.shared.searchText == "" {
			m.shared.searchText = match.SearchText(m.Summary, m.Body)
		}
		m.SearchText = m.shared.searchText
		return nil
	})
}

// loadIndexedText takes the search text from the index if it is there, which saves a parse.
func (m *Mail) loadIndexedText() error {
	if m.Preview == nil {
		return nil
	}
	texts, err := m.loader.db.Index.Texts(store.Span{After: m.Seq - 1, UpTo: m.Seq})
	if len(texts) == 1 {
		m.SearchText = texts[0].Text
	}
	return err
}
