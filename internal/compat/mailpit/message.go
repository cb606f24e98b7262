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
	"github.com/catcher-mail/catcher/internal/mail"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/problem"
	"github.com/catcher-mail/catcher/internal/untrusted"
)

type fullMessage struct {
	commonFields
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

// rootPartID is Mailpit's ID for the outermost part, even if that is the only one.
const rootPartID = "0"

func attachmentOf(part, root *message.Part) attachment {
	id := part.ID
	if part == root {
		id = rootPartID
	}
	content := part.Bytes()
	return attachment{
		PartID:      id,
		FileName:    part.Filename,
		ContentType: part.ContentType,
		ContentID:   part.ContentID,
		Size:        len(content),
		Checksums: checksums{
			MD5:    fmt.Sprintf("%x", md5.Sum(content)),
			SHA1:   fmt.Sprintf("%x", sha1.Sum(content)),
			SHA256: fmt.Sprintf("%x", sha256.Sum256(content)),
		},
	}
}

// isListed is false for a part such as the calendar alternative of an invitation.
func isListed(part *message.Part) bool { return part.Filename != "" || part.ContentID != "" }

func isListedInline(part *message.Part) bool     { return isListed(part) && part.Inline }
func isListedAttachment(part *message.Part) bool { return isListed(part) && !part.Inline }

// find returns the mail with this ID. "latest" is the newest that matches the request's query.
func (h *handlers) find(r *http.Request, id string) (*message.Summary, error) {
	if id != "latest" {
		return h.mails.Summary(id)
	}
	query := r.URL.Query()
	filter, err := parseSearch(query.Get("query"), query.Get("tz"))
	if err != nil {
		return nil, err
	}
	newest, err := h.mails.List(r.Context(), filter, mail.ListOptions{Limit: 1, SkipPreview: true})
	if err != nil {
		return nil, err
	}
	if len(newest.Messages) == 0 {
		return nil, problem.NotFound("unknown_message", "Message not found")
	}
	return newest.Messages[0], nil
}

// openAndMarkRead returns a parsed mail. Like Mailpit, it marks the mail as read.
func (h *handlers) openAndMarkRead(r *http.Request, id string) (*match.Mail, error) {
	summary, err := h.find(r, id)
	if err != nil {
		return nil, err
	}
	m, err := h.mails.Load(r.Context(), summary, match.PartBody)
	if err != nil {
		return nil, err
	}
	if m.Read || r.Method == http.MethodHead {
		return m, nil
	}
	return m, h.mails.SetRead([]string{m.ID}, true)
}

func (h *handlers) message(w http.ResponseWriter, r *http.Request) error {
	m, err := h.openAndMarkRead(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	date, ok := m.Head.Date()
	if !ok {
		date = m.ReceivedAt
	}
	full := fullMessage{
		commonFields:    commonFieldsOf(m.Summary),
		Date:            date.Format(time.RFC3339Nano),
		ReturnPath:      m.Envelope.From,
		ListUnsubscribe: unsubscribeOf(m.Head),
		Text:            withoutDoubledCR(m.Body.Text()),
		HTML:            withoutDoubledCR(m.Body.Parsed.HTML),
		Inline:          []attachment{},
		Attachments:     []attachment{},
	}
	for _, part := range m.Body.Parsed.Attachments {
		switch {
		case isListedInline(part):
			full.Inline = append(full.Inline, attachmentOf(part, m.Body.Parsed.Root))
		case isListedAttachment(part):
			full.Attachments = append(full.Attachments, attachmentOf(part, m.Body.Parsed.Root))
		}
	}
	return wire.JSON(w, full)
}

// withoutDoubledCR repairs, as Mailpit does, the line ends of a sender that added CR to lines that had one.
func withoutDoubledCR(text string) string { return strings.ReplaceAll(text, "\r\r\n", "\r\n") }

func (h *handlers) headers(w http.ResponseWriter, r *http.Request) error {
	summary, err := h.find(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	m, err := h.mails.Load(r.Context(), summary, match.PartHead)
	if err != nil {
		return err
	}
	headers := wire.ByName(wire.Headers(summary, m.Head), true)
	blind := match.BlindCopies(summary)
	if len(blind) > 0 && headers["Bcc"] == nil {
		var list []string
		for _, a := range blind {
			list = append(list, a.Address)
		}
		headers["Bcc"] = []string{strings.Join(list, ", ")}
	}
	return wire.JSON(w, headers)
}

func (h *handlers) raw(w http.ResponseWriter, r *http.Request) error {
	m, err := h.find(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	if r.URL.Query().Get("dl") == "1" {
		w.Header().Set("Content-Disposition", untrusted.Disposition("attachment", m.ID+".eml"))
	}
	return wire.Source(w, h.mails, m, "text/plain; charset=utf-8")
}

func (h *handlers) part(w http.ResponseWriter, r *http.Request) error {
	summary, err := h.find(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	m, err := h.mails.Load(r.Context(), summary, match.PartBody)
	if err != nil {
		return err
	}
	part := m.Body.Parsed.Part(r.PathValue("part"))
	if r.PathValue("part") == rootPartID {
		part = m.Body.Parsed.Root
	}
	if part == nil {
		return problem.NotFound("unknown_part", "Message %s has no part %.60q.", m.ID, r.PathValue("part"))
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
	var problems []string
	for _, item := range head.UnsubscribeItems() {
		link := item.Text
		scheme, _, _ := strings.Cut(strings.ToLower(link), ":")
		knownScheme := scheme == "mailto" || scheme == "http" || scheme == "https"
		if item.Closed && knownScheme && !strings.ContainsAny(link, " \t") {
			u.Links = append(u.Links, link)
		} else {
			problems = append(problems, fmt.Sprintf("%q is not a mailto: or HTTP link in angle brackets", link))
		}
	}
	u.Errors = strings.Join(problems, ", ")
	if u.Errors == "" && len(u.Links) == 0 {
		u.Errors = "there is no link in angle brackets"
	}
	return u
}
