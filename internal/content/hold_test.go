package content

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unsafe"

	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/store/storetest"
)

func TestALargeMailKeepsItsShareUntilItsAnswerIsWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := storetest.Open(t)
		l := NewLoader(db)
		large := storetest.Add(t, db, "\r\n"+strings.Repeat("x", smallMail))
		isHeld := func() bool {
			synctest.Wait()
			if !l.large.TryAcquire(largeBudget) {
				return true
			}
			l.large.Release(largeBudget)
			return false
		}
		holds := map[string]func(context.Context){
			"CloseAfter": func(ctx context.Context) { load(t, l, large, match.PartBody).CloseAfter(ctx) },
			"Reserve": func(ctx context.Context) {
				if err := l.Reserve(ctx, large); err != nil {
					t.Error(err)
				}
			},
		}
		for name, hold := range holds {
			request, finish := context.WithCancel(t.Context())
			hold(request)
			if !isHeld() {
				t.Errorf("%s: the share is free during the request", name)
			}
			finish()
			if isHeld() {
				t.Errorf("%s: the share is held after the request", name)
			}
			hold(t.Context())
			time.Sleep(maxHold)
			if isHeld() {
				t.Errorf("%s: a stalled client holds the share", name)
			}
		}
	})
}

func TestThoseWhoShareABodyShareItsSearchText(t *testing.T) {
	db := storetest.Open(t)
	l, summary := NewLoader(db), storetest.Add(t, db, signIn)
	first, second := load(t, l, summary, match.PartSearchText), load(t, l, summary, match.PartSearchText)
	if unsafe.StringData(first.SearchText) != unsafe.StringData(second.SearchText) {
		t.Error("the text was folded twice")
	}
}
