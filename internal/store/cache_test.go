package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/message"
)

// cacheScenario makes random writes of every kind that changes a mail or an inbox.
type cacheScenario struct {
	t       *testing.T
	s       *Store
	random  *rand.Rand
	inboxes []Inbox
	claims  []Serial
}

func (c *cacheScenario) recentInbox() Inbox {
	return c.inboxes[max(len(c.inboxes)-1-c.random.IntN(3), 0)]
}

func (c *cacheScenario) recentSeq() int64 { return c.s.Head() - c.random.Int64N(3) }

func (c *cacheScenario) addInbox() {
	id := c.s.NewSerial()
	inbox, err := c.s.Inboxes.Add(Inbox{ID: id, Address: id.String() + "@example.com", Run: fmt.Sprint("run", c.random.IntN(3))})
	check(c.t, err)
	c.inboxes = append(c.inboxes, inbox)
}

func (c *cacheScenario) addMail() {
	subjects := []string{"Hello", "not UTF-8: \xff", strings.Repeat("long ", maxRecentBytes/4)}
	subject := subjects[max(c.random.IntN(12)-9, 0)]
	body := strings.Repeat("x", c.random.IntN(maxRecentBytes*5/4))
	add(c.t, c.s, "From: \xff <app@example.com>\r\nSubject: "+subject+"\r\n\r\n"+body,
		strings.ToUpper(c.recentInbox().Address), c.recentInbox().Address)
}

func (c *cacheScenario) claim() {
	id := c.s.NewSerial()
	_, err := c.s.Receipts.Claim(c.t.Context(), Receipt{ID: id, Seq: c.recentSeq()}, []string{c.recentInbox().Address})
	if !errors.Is(err, ErrTaken) {
		check(c.t, err)
		c.claims = append(c.claims, id)
	}
}

func (c *cacheScenario) addMailAndRollBack() {
	spool, err := c.s.Spool(strings.NewReader("never committed"), 100)
	check(c.t, err)
	defer spool.Close()
	draft := message.Summary{Envelope: message.Envelope{To: []string{c.recentInbox().Address}}}
	insert, err := prepareInsert(draft, message.Session{}, spool, &message.Summary{})
	check(c.t, err)
	errLater := errors.New("a later step failed")
	err = c.s.write(0, func(t *tx) error { return errors.Join(insert(t), errLater) })
	if !errors.Is(err, errLater) {
		c.t.Fatalf("the write gave %v", err)
	}
}

func (c *cacheScenario) step() {
	var err error
	s := c.s
	switch c.random.IntN(30) {
	case 0, 1, 2, 3:
		c.addInbox()
	case 4, 5:
		c.claim()
	case 6:
		if len(c.claims) > 0 {
			_, err = s.Receipts.Unclaim(c.claims[len(c.claims)-1])
		}
	case 7:
		_, err = s.Messages.SetRead([]int64{c.recentSeq()}, true)
	case 8:
		execSQL(c.t, s, `UPDATE messages SET tags = '["new"]' WHERE seq = ?`, c.recentSeq())
	case 9:
		_, err = s.Messages.Delete([]int64{c.recentSeq()}, "a test")
	case 10:
		_, err = s.Messages.DeleteAll("a test")
	case 11:
		row := IndexRow{Tokens: "word"}
		for seq := s.Index.Head() + 1; seq <= s.Head(); seq++ {
			row.Mails = append(row.Mails, IndexedMail{Seq: seq, Preview: message.Preview{Code: "123456"}})
		}
		err = s.Index.Add([]IndexRow{row}, s.Head())
	case 12:
		_, err = s.Inboxes.Change(c.recentInbox().ID, func(inbox *Inbox, head int64) error {
			inbox.After = head
			return nil
		})
	case 13:
		_, err = s.Runs.Delete("run0")
	case 14:
		_, err = s.Attempts.Add(message.Attempt{Code: 451})
	case 15:
		c.addMailAndRollBack()
	default:
		c.addMail()
	}
	check(c.t, IgnoreNotFound(err))
}

// compareInbox reports whether the cache had the inbox.
func (c *cacheScenario) compareInbox(inbox Inbox) (wasCached bool) {
	want, wantErr := first(queryAll(c.s.readers, readInbox, selectInbox+`WHERE id = ?`, int64(inbox.ID)))
	byID, byIDErr := c.s.Inboxes.Get(inbox.ID)
	byAddress, byAddressErr := c.s.Inboxes.ByAddress(inbox.Address)
	if !reflect.DeepEqual([]any{byID, byIDErr, byAddress, byAddressErr}, []any{want, wantErr, want, wantErr}) {
		c.t.Fatalf("by ID: %+v, %v\nby address: %+v, %v\nstored: %+v, %v", byID, byIDErr, byAddress, byAddressErr, want, wantErr)
	}
	_, wasCached = c.s.cache.inboxes.get(inbox.ID)
	return wasCached
}

// compareMail reports whether the cache had mail for the inbox.
func (c *cacheScenario) compareMail(inbox Inbox) (wasCached bool) {
	span := Span{After: max(c.recentSeq()-3, 0), UpTo: c.recentSeq(), Newest: c.random.IntN(2) == 0}
	selection := Selection{PostingKey: message.RecipientKey(inbox.Address), State: message.State(c.random.IntN(6))}
	limit := 1 + c.random.IntN(3)
	got, err := c.s.Messages.Page(span, selection, limit)
	check(c.t, err)
	want, err := c.s.Messages.queryPage(span, selection, limit)
	check(c.t, err)
	if !reflect.DeepEqual(got, want) {
		c.t.Fatalf("%+v, %+v: got %v, but %v are stored, or their fields differ", span, selection, seqsOf(got), seqsOf(want))
	}
	for _, m := range got {
		raw, err := c.s.Contents.Raw(m)
		check(c.t, err)
		stored, err := c.s.Contents.chunk(m.Seq, 0)
		check(c.t, err)
		if string(raw) != string(stored) {
			c.t.Fatalf("mail %d: got %.40q, but %.40q is stored", m.Seq, raw, stored)
		}
	}
	rows, _ := c.s.cache.mail.find(span, selection)
	return len(rows) > 0
}

func TestTheCacheAgreesWithTheDatabaseAfterAnyWrite(t *testing.T) {
	for seed, retention := range []Retention{{}, {MaxMessages: 3}} {
		c := &cacheScenario{t: t, s: openAt(t, newPath(t), retention), random: rand.New(rand.NewPCG(uint64(seed), 1))}
		c.addInbox()
		var cachedInboxes, cachedPages int
		for range 600 {
			c.step()
			for range 4 {
				if c.compareInbox(c.recentInbox()) {
					cachedInboxes++
				}
				if c.compareMail(c.recentInbox()) {
					cachedPages++
				}
			}
		}
		if cachedInboxes < 50 || cachedPages < 50 {
			t.Errorf("the cache gave only %d inboxes and %d pages of mail", cachedInboxes, cachedPages)
		}
	}
}

func TestMailOlderThanTheCacheIsStillFound(t *testing.T) {
	s := openAt(t, newPath(t), Retention{})
	oldest := add(t, s, "first", "reader@example.com")
	for range recentMailCount {
		add(t, s, "later", "other@example.com")
	}
	page, err := s.Messages.Page(Span{UpTo: s.Head()}, Selection{PostingKey: message.RecipientKey("reader@example.com")}, 10)
	check(t, err)
	if len(page) != 1 || page[0].Seq != oldest.Seq {
		t.Errorf("found %v, want %d", seqsOf(page), oldest.Seq)
	}
	if cached := len(s.cache.mail.mails); cached != recentMailCount {
		t.Errorf("%d mails are cached, want %d", cached, recentMailCount)
	}
}
