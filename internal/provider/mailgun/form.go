package mailgun

import (
	"cmp"
	"crypto/rand"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/catcher-mail/catcher/internal/compose"
	"github.com/catcher-mail/catcher/internal/message"
	"github.com/catcher-mail/catcher/internal/provider"
)

// form is the body of a send.
type form struct {
	url.Values
	files  []provider.File
	domain string
}

// listIndex ends the field names that PHP writes for a list, such as to[0].
var listIndex = regexp.MustCompile(`\[\d*\]$`)

func parseForm(r *provider.Request) (form, *provider.Refusal) {
	parsed, refusal := r.ParseForm()
	if refusal != nil {
		return form{}, refusal
	}
	f := form{Values: url.Values{}, domain: r.HTTP.PathValue("domain")}
	for _, field := range slices.Sorted(maps.Keys(parsed.Values)) {
		list := listIndex.ReplaceAllString(field, "")
		f.Values[list] = append(f.Values[list], parsed.Values[field]...)
	}
	for _, file := range parsed.Files {
		file.Field = listIndex.ReplaceAllString(file.Field, "")
		f.files = append(f.files, file)
	}
	return f, nil
}

func (f form) mail() *provider.Mail {
	m := &provider.Mail{}
	m.From = provider.Address(f.Get("from"))
	m.To = provider.Addresses(f.Values["to"]...)
	m.Cc = provider.Addresses(f.Values["cc"]...)
	m.Bcc = provider.Addresses(f.Values["bcc"]...)
	m.Subject = f.Get("subject")
	m.Text = f.Get("text")
	m.HTML = f.Get("html")
	m.Attachments = f.attachments()
	for _, header := range f.headers() {
		switch strings.ToLower(header.Name) {
		case "message-id":
			m.MessageID = strings.Trim(header.Value, "<> ")
		case "reply-to":
			m.ReplyTo = append(m.ReplyTo, provider.Addresses(header.Value)...)
		default:
			m.Headers = append(m.Headers, header)
		}
	}
	if template := f.Get("template"); template != "" {
		m.UseMissingTemplate(template, provider.Merge(f.userVariables(), f.object("t:variables")))
		m.From.Address = cmp.Or(m.From.Address, provider.UnknownTemplateSender)
	}
	f.addIDAndOptions(m)
	return m
}

// rawMail takes the message from a file or a plain field; SDKs differ.
func (f form) rawMail() *provider.Mail {
	raw := []byte(f.Get("message"))
	for _, file := range f.files {
		if file.Field == "message" {
			raw = file.Content
		}
	}
	recipients := slices.Concat(f.Values["to"], f.Values["cc"], f.Values["bcc"])
	m := provider.RawMail(raw, message.Address{}, provider.Addresses(recipients...))
	f.addIDAndOptions(m)
	return m
}

// addIDAndOptions adds what both routes have in common. Mailgun's ID for a mail is its Message-ID.
func (f form) addIDAndOptions(m *provider.Mail) {
	if m.MessageID == "" {
		m.MessageID = time.Now().UTC().Format("20060102150405") + "." + strings.ToLower(rand.Text()) + "@" + f.domain
	}
	m.ID = "<" + m.MessageID + ">"
	m.EventData = provider.Object{"tags": append([]string{}, f.Values["o:tag"]...), "user-variables": f.userVariables()}
	if mode := strings.ToLower(f.Get("o:testmode")); mode == "yes" || mode == "true" {
		m.Warnf("o:testmode is on, so Mailgun would not deliver this mail.")
	}
}

func (f form) headers() []compose.Header {
	var headers []compose.Header
	for _, field := range slices.Sorted(maps.Keys(f.Values)) {
		if name, isHeader := strings.CutPrefix(field, "h:"); isHeader {
			for _, value := range f.Values[field] {
				headers = append(headers, compose.Header{Name: name, Value: value})
			}
		}
	}
	return headers
}

func (f form) attachments() []compose.Attachment {
	var attachments []compose.Attachment
	for _, file := range f.files {
		attachment := compose.Attachment{Filename: file.Filename, Content: file.Content}
		if file.ContentType != "application/octet-stream" { // which most SDKs send for every file
			attachment.ContentType = file.ContentType
		}
		if file.Field == "inline" {
			attachment.ContentID = file.Filename
		}
		attachments = append(attachments, attachment)
	}
	return attachments
}
