package content

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/store"
	"github.com/catcher-mail/catcher/internal/store/storetest"
)

const signIn = "Subject: Hi\r\nX-Kind: login\r\n\r\nYour code is 482913.\r\n"

func load(t *testing.T, l *Loader, summary *message.Summary, parts ...match.Part) *Mail {
	t.Helper()
	m := l.Mail(summary)
	if err := m.Load(t.Context(), parts...); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestABodyIsParsedOnceForAllWhoHaveItOpen(t *testing.T) {
	db := storetest.Open(t)
	l, summary := NewLoader(db), storetest.Add(t, db, signIn)
	first, second := load(t, l, summary, match.PartBody), load(t, l, summary, match.PartBody)
	if first.Body != second.Body {
		t.Error("the mail was parsed twice")
	}
	first.Close()
	first.Close()
	if third := load(t, l, summary, match.PartBody); third.Body != second.Body {
		t.Error("the parse was dropped while it was in use")
	} else {
		third.Close()
	}
	second.Close()
	if len(l.open) != 0 || !l.small.TryAcquire(smallBudget) {
		t.Error("something is still held after the last Close")
	}
}

func TestALargeMailWaitsForTheBudgetAndASmallOneDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := storetest.Open(t)
		l := NewLoader(db)
		large := storetest.Add(t, db, "\r\n"+strings.Repeat("x", smallMail))
		l.large.TryAcquire(largeBudget - smallMail)

		// The first to wait gives up, and the second must take over the parse.
		impatient, giveUp := context.WithCancel(t.Context())
		results := make(chan error, 2)
		for _, ctx := range []context.Context{impatient, t.Context()} {
			go func() { results <- l.Mail(large).Load(ctx, match.PartBody) }()
			synctest.Wait()
		}
		load(t, l, storetest.Add(t, db, signIn), match.PartBody).Close()
		giveUp()
		synctest.Wait()
		if err := <-results; !errors.Is(err, context.Canceled) || len(results) != 0 {
			t.Fatalf("over the budget: %v, and %d more loads ended", err, len(results))
		}
		l.large.Release(largeBudget - smallMail)
		if err := <-results; err != nil {
			t.Errorf("within the budget: %v", err)
		}
	})
}

func TestMatchesLoadsOnlyWhatTheTermNeeds(t *testing.T) {
	db := storetest.Open(t)
	m := NewLoader(db).Mail(storetest.Add(t, db, signIn))
	defer m.Close()
	for _, step := range []struct {
		term             match.Term
		hasHead, hasBody bool
	}{
		{match.Subject.Includes("hi"), false, false},
		{match.HeaderIs("X-Kind", "login"), true, false},
		{match.Anywhere("482913"), true, true},
	} {
		matches, err := m.Matches(t.Context(), step.term)
		if err != nil || !matches || m.Has(match.PartHead) != step.hasHead || m.Has(match.PartBody) != step.hasBody {
			t.Errorf("%s: %v, %v, with %+v", step.term, matches, err, m.Mail)
		}
	}
}

func TestADeletedMailIsNotFoundAndHoldsNothing(t *testing.T) {
	db := storetest.Open(t)
	l, summary := NewLoader(db), storetest.Add(t, db, signIn)
	if _, err := db.Messages.Delete([]int64{summary.Seq}, "a test"); err != nil {
		t.Fatal(err)
	}
	for _, part := range []match.Part{match.PartSearchText, match.PartHead, match.PartPreview, match.PartBody} {
		if err := l.Mail(summary).Load(t.Context(), part); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("part %d: %v", part, err)
		}
	}
	if len(l.open) != 0 || !l.small.TryAcquire(smallBudget) {
		t.Error("a failed load still holds something")
	}
}
