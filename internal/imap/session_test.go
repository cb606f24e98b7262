package imap_test

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
	"github.com/catcher-mail/catcher/internal/store"
)

const (
	buyer  = "buyer@example.com"
	reader = "reader@example.com"
	note   = "Subject: Hi\n\nText\n"
)

func TestFlagsAndRemovalsBelongToOneMailboxAndLast(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mail.db")
	services, stopServices := servicetest.Open(t, path, service.Options{}, store.Retention{})
	address, stop := serve(t, services)
	servicetest.Deliver(t, services, "To: "+buyer+"\n\nOnly the header names the buyer.", reader)
	for range 3 {
		servicetest.Deliver(t, services, note, buyer, reader)
	}
	c := selected(t, address, "Buyer@Example.com")
	c.want("UID SEARCH UNSEEN", "SEARCH 2 3 4")
	c.want("FETCH 1 BODY.PEEK[TEXT]", "1 FETCH (BODY[TEXT] «Text\r\n»)")
	c.want("FETCH 1 RFC822.TEXT", "1 FETCH (FLAGS (\\Seen) RFC822.TEXT «Text\r\n»)")
	c.want(`UID STORE 3:* FLAGS (\deleted Done)`, `2 FETCH (UID 3 FLAGS (Done \Deleted))|3 FETCH (UID 4 FLAGS (Done \Deleted))`)
	c.want("UID EXPUNGE 3", "2 EXPUNGE")
	c.want(`STORE 2 -FLAGS.SILENT (\Deleted)`, "")
	c.want("STATUS INBOX (MESSAGES UIDNEXT UNSEEN)", "STATUS INBOX (MESSAGES 2 UIDNEXT 5 UNSEEN 1)")
	validity := c.ok("STATUS INBOX (UIDVALIDITY)")
	stop()
	stopServices()

	services, _ = servicetest.Open(t, path, service.Options{}, store.Retention{})
	address, _ = serve(t, services)
	c = selected(t, address, buyer)
	c.want("STATUS INBOX (UIDVALIDITY)", validity)
	c.want("UID FETCH 1:* FLAGS", `1 FETCH (UID 2 FLAGS (\Seen))|2 FETCH (UID 4 FLAGS (Done))`)
	selected(t, address, reader).want("UID SEARCH UNSEEN", "SEARCH 1 2 3 4")
	selected(t, address, "all").want("UID SEARCH UNSEEN", "SEARCH 1 2 3 4")
	if stored, unread := services.Mail.Counts(); stored != 4 || unread != 4 {
		t.Errorf("the API has %d stored and %d unread, want 4 of each", stored, unread)
	}

	address, _ = serve(t, servicetest.New(t))
	if selected(t, address, buyer).ok("STATUS INBOX (UIDVALIDITY)") == validity {
		t.Error("another database has the same UIDVALIDITY")
	}
}

func TestDeletionsAreExpunges(t *testing.T) {
	services, _ := servicetest.Open(t, filepath.Join(t.TempDir(), "mail.db"), service.Options{}, store.Retention{MaxMessages: 3})
	address, _ := serve(t, services)
	servicetest.Deliver(t, services, note, buyer)
	second := servicetest.Deliver(t, services, note, buyer)
	servicetest.Deliver(t, services, note, buyer)
	c := selected(t, address, buyer)
	if _, err := services.Mail.Delete([]string{second.ID}, "test"); err != nil {
		t.Fatal(err)
	}
	c.want("FETCH 2:3 RFC822.SIZE", "3 FETCH (RFC822.SIZE 21)") // numbers may not shift yet
	c.want("SEARCH ALL", "SEARCH 1 3")
	c.want("NOOP", "2 EXPUNGE")

	feed, err := services.Mail.Follow(match.Where(match.To("nobody@example.com")), mail.FeedOptions{Changes: true})
	if err != nil {
		t.Fatal(err)
	}
	defer feed.Close()
	servicetest.Deliver(t, services, note, buyer)
	servicetest.Deliver(t, services, note, buyer)
	if _, err := feed.Next(t.Context()); err != nil { // retention announces what it drops in the background
		t.Fatal(err)
	}
	c.want("NOOP", "4 EXISTS|1 EXPUNGE")
	if err := services.Mail.DeleteAll(t.Context(), "test"); err != nil {
		t.Fatal(err)
	}
	c.want("NOOP", "3 EXPUNGE|2 EXPUNGE|1 EXPUNGE")
	c.want("FETCH 1:* FLAGS", "")
}

func TestAllMailIsWhatIsStored(t *testing.T) {
	services := servicetest.New(t)
	address, _ := serve(t, services)
	var ids []string
	for range 6 {
		ids = append(ids, servicetest.Deliver(t, services, note, buyer).ID)
	}
	for _, step := range []struct {
		deleted int
		left    string
	}{{1, " 2 3 4 5 6"}, {6, " 2 3 4 5"}, {3, " 2 4 5"}, {2, " 4 5"}, {4, " 5"}, {5, ""}} {
		if _, err := services.Mail.Delete([]string{ids[step.deleted-1]}, "test"); err != nil {
			t.Fatal(err)
		}
		selected(t, address, "all").want("UID SEARCH ALL", "SEARCH"+step.left)
	}
	c := selected(t, address, "all")
	servicetest.Deliver(t, services, note, buyer)
	c.want("UID SEARCH ALL", "SEARCH 7|1 EXISTS")
	if err := services.Mail.RecordAttempt(message.Attempt{Code: 550}); err != nil {
		t.Fatal(err)
	}
	servicetest.Deliver(t, services, note, buyer)
	c.want("UID SEARCH ALL", "SEARCH 7 9|2 EXISTS")
}

func TestIdle(t *testing.T) {
	services := servicetest.New(t)
	address, stop := serve(t, services)
	c := selected(t, address, buyer)
	c.say("IDLE IDLE")
	c.await("+ idling")
	servicetest.Deliver(t, services, note, reader)
	mail := servicetest.Deliver(t, services, note, buyer)
	c.await("* 1 EXISTS")
	selected(t, address, buyer).ok(`STORE 1 +FLAGS (\Flagged)`)
	c.await(`* 1 FETCH (UID 2 FLAGS (\Flagged))`)
	if _, err := services.Mail.Delete([]string{mail.ID}, "test"); err != nil {
		t.Fatal(err)
	}
	c.await("* 1 EXPUNGE")
	c.say("DONE")
	c.await("IDLE OK IDLE completed")

	c.say("a IDLE")
	c.await("+ idling")
	stop()
	if _, err := io.ReadAll(c.replies); err != nil {
		t.Errorf("an idle client was not hung up on: %v", err)
	}
}

func TestStalledAndPanickingClientsCostOnlyThemselves(t *testing.T) {
	services := servicetest.New(t)
	address, _ := serve(t, services)
	servicetest.Deliver(t, services, note+strings.Repeat("A line of text.\n", 1<<16), buyer)
	stalled := selected(t, address, buyer)
	stalled.say("a FETCH 1 (BODY[]" + strings.Repeat(" BODY[]", 50) + ")")
	if _, err := stalled.replies.Peek(1); err != nil {
		t.Fatal(err)
	}
	broken := dial(t, address)
	broken.say("a LOGIN all panic")
	if said, err := io.ReadAll(broken.replies); err != nil || len(said) > 0 {
		t.Errorf("after a panic: %q, %v", said, err)
	}
	servicetest.Deliver(t, services, note, buyer)
	selected(t, address, buyer).want("SEARCH UNSEEN", "SEARCH 2")
}

func TestRefusals(t *testing.T) {
	services := servicetest.New(t)
	address, _ := serve(t, services)
	servicetest.Deliver(t, services, note, buyer)
	c := selected(t, address, buyer)
	c.want(`LIST "" "*"`, `LIST (\Noinferiors) "/" INBOX`)
	c.want(`LIST "" ""`, `LIST (\Noselect) "/" ""`)
	c.want(`LIST "" Sent`, "")
	refused := func(commands ...string) {
		for _, command := range commands {
			if _, status := c.do(command); !strings.HasPrefix(status, "NO [CANNOT]") && !strings.HasPrefix(status, "NO [NONEXISTENT]") {
				t.Errorf("%s: %s", command, status)
			}
		}
	}
	refused("CREATE Sent", "DELETE INBOX", "RENAME INBOX Old", "COPY 1 Trash", "MOVE 1 Trash", "APPEND INBOX {2+}\r\nHi",
		"STATUS Sent (UNSEEN)", "FETCH 1 BINARY[1]", `STORE 1 +FLAGS (\Recent)`, "SELECT Sent")
	c.ok("EXAMINE INBOX")
	refused(`STORE 1 +FLAGS (\Seen)`, "EXPUNGE")
	c.ok("FETCH 1 BODY[]")
	c.want("SEARCH UNSEEN", "SEARCH 1")
}

func TestSearch(t *testing.T) {
	services := servicetest.New(t)
	address, _ := serve(t, services)
	c := selected(t, address, buyer)
	servicetest.Deliver(t, services, "Subject: Welcome\n\nFor another.", reader)
	servicetest.Deliver(t, services, "From: Shop <shop@example.com>\nSubject: Welcome\nMessage-ID: <one@example.com>\n"+
		"Date: 1 Mar 2020 23:30 -0500\n\nYour code", buyer)
	servicetest.Deliver(t, services, "Subject: =?utf-8?q?Gr=C3=BC=C3=9Fe?=\nCc: "+reader+"\nX-Kind: greeting\nContent-Transfer-Encoding: base64\n\naW52b2ljZQ==", buyer)
	servicetest.Deliver(t, services, "Subject: Long\n\n"+strings.Repeat("word ", 100), buyer)
	c.want("UID SEARCH UNSEEN", "SEARCH 2 3 4|3 EXISTS")
	c.ok(`STORE 1 +FLAGS (\Seen Done)`)
	for search, want := range map[string]string{
		"SEEN": "2", "KEYWORD done": "2", "NOT SEEN": "3 4", "2:*": "3 4", "UID 9:*": "4", "OR SEEN 3": "2 4", "RECENT": "",
		"SUBJECT welcome": "2", `(UNSEEN FROM "shop")`: "", "FROM shop@example.com": "2", "CC reader": "3",
		"CHARSET UTF-8 SUBJECT {7+}\r\ngrüße": "3", "BODY invoice": "3", "BODY welcome": "", "TEXT welcome": "2",
		"HEADER X-Kind greet": "3", `HEADER X-Kind ""`: "3", "HEADER Message-ID <one@example.com>": "2",
		"SINCE 1-Jan-2021": "2 3 4", "BEFORE 1-Jan-2021": "", "SENTON 1-Mar-2020": "2", "SENTSINCE 2-Mar-2020": "3 4",
		"LARGER 400": "4", "SMALLER 400": "2 3", "OR SEEN SUBJECT long": "2 4", "NOT (UNSEEN BODY word)": "2 3",
	} {
		c.want("UID SEARCH "+search, strings.TrimSpace("SEARCH "+want))
	}
	c.want("SEARCH RETURN (MIN MAX COUNT) UNSEEN", `ESEARCH (TAG "a") MIN 2 MAX 3 COUNT 2`)
}
