package mailpit

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/compat/wire"
	"github.com/catcher-mail/catcher/internal/inbox"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/refusal"
	"github.com/catcher-mail/catcher/internal/untrusted"
)

type wholeMessage struct {
	heading
	Date, ReturnPath    string
	ListUnsubscribe     unsubscribe
	Text, HTML          string
	Inline, Attachments []attachment
}

type attachment struct {
	PartID, FileName, ContentType, ContentID string
	Size                                     int
	Checksums                                checksums
}

type checksums struct{ MD5, SHA1, SHA256 string }

func attachmentOf(part *message.Part) attachment {
	content := part.Bytes()
	return attachment{part.ID, part.Filename, part.ContentType, part.ContentID, len(content), checksums{
		fmt.Sprintf("%x", md5.Sum(content)), fmt.Sprintf("%x", sha1.Sum(content)), fmt.Sprintf("%x", sha256.Sum256(content)),
	}}
}

// find gives the mail with this ID. "latest" is the newest that meets the request's query.
func (d *door) find(r *http.Request, id string) (*message.Summary, error) {
	if id != "latest" {
		return d.box.Summary(id)
	}
	query := r.URL.Query()
	filter, err := parseSearch(query.Get("query"), query.Get("tz"))
	if err != nil {
		return nil, err
	}
	newest, err := d.box.List(r.Context(), filter, inbox.ListOptions{Limit: 1, Bare: true})
	if err != nil {
		return nil, err
	}
	if len(newest.Messages) == 0 {
		return nil, refusal.NotFound("unknown_message", "Message not found")
	}
	return newest.Messages[0], nil
}

// read gives a mail, parsed, and marks it read.
func (d *door) read(r *http.Request, id string) (*match.Mail, error) {
	summary, err := d.find(r, id)
	if err != nil {
		return nil, err
	}
	m := d.box.Open(summary)
	if m.Parsed(); m.Err() != nil || m.Read || r.Method == http.MethodHead {
		return m, m.Err()
	}
	return m, d.box.SetRead([]string{m.ID}, true)
}

func (d *door) message(w http.ResponseWriter, r *http.Request) error {
	m, err := d.read(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	date, ok := m.Head().Date()
	if !ok {
		date = m.ReceivedAt
	}
	whole := wholeMessage{
		heading: headingOf(m.Summary), Date: date.Format(time.RFC3339Nano), ReturnPath: m.Envelope.From,
		ListUnsubscribe: unsubscribeOf(m.Head()), Text: m.Content().Text(), HTML: m.Parsed().HTML,
		Inline: []attachment{}, Attachments: []attachment{},
	}
	for _, part := range m.Parsed().Attachments {
		switch {
		case part.Filename == "" && part.ContentID == "": // such as the calendar alternative of an invitation
		case part.Inline:
			whole.Inline = append(whole.Inline, attachmentOf(part))
		default:
			whole.Attachments = append(whole.Attachments, attachmentOf(part))
		}
	}
	return wire.JSON(w, whole)
}

func (d *door) headers(w http.ResponseWriter, r *http.Request) error {
	summary, err := d.find(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	m := d.box.Open(summary)
	headers := wire.ByName(wire.Headers(summary, m.Head()), true)
	if m.Err() != nil {
		return m.Err()
	}
	if blind := match.BlindCopies(summary); len(blind) > 0 && headers["Bcc"] == nil {
		var list []string
		for _, a := range blind {
			list = append(list, a.Address)
		}
		headers["Bcc"] = []string{strings.Join(list, ", ")}
	}
	return wire.JSON(w, headers)
}

func (d *door) raw(w http.ResponseWriter, r *http.Request) error {
	m, err := d.find(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	return wire.Source(w, d.box, m, "text/plain; charset=utf-8")
}

func (d *door) part(w http.ResponseWriter, r *http.Request) error {
	m, err := d.box.Message(r.PathValue("id"))
	if err != nil {
		return err
	}
	part := m.Parsed().Part(r.PathValue("part"))
	if part == nil {
		return refusal.NotFound("unknown_part", "Message %s has no part %.60q.", m.ID, r.PathValue("part"))
	}
	untrusted.File(w, part.ContentType, part.Filename, part.Bytes())
	return nil
}

type unsubscribe struct {
	Header, HeaderPost, Errors string
	Links                      []string
}

// unsubscribeOf reads the list of <URL> that RFC 2369 section 2 describes.
func unsubscribeOf(head *message.Head) unsubscribe {
	u := unsubscribe{Header: head.Get("List-Unsubscribe"), Links: []string{}}
	if u.Header == "" {
		return u
	}
	u.HeaderPost = head.Get("List-Unsubscribe-Post")
	var faults []string
	for _, item := range head.UnsubscribeItems() {
		link := item.Text
		scheme, _, _ := strings.Cut(strings.ToLower(link), ":")
		if item.Closed && !strings.ContainsAny(link, " \t") && (scheme == "mailto" || scheme == "http" || scheme == "https") {
			u.Links = append(u.Links, link)
		} else {
			faults = append(faults, fmt.Sprintf("%q is not a mailto: or HTTP link in angle brackets", link))
		}
	}
	if u.Errors = strings.Join(faults, ", "); u.Errors == "" && len(u.Links) == 0 {
		u.Errors = "there is no link in angle brackets"
	}
	return u
}
