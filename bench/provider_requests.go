package main

import (
	"bytes"
	"encoding/base64"
	"mime/multipart"
	"net/http"
	"net/url"

	"github.com/jhillyerd/enmime/v2"
)

// A providerAPI is how one provider's SDK would send a mail.
type providerAPI struct {
	name    string
	status  int
	request func(*mail, *enmime.Envelope) request
}

var providerAPIs = []providerAPI{
	{"SES v1", http.StatusOK, sesV1Request},
	{"SES v2", http.StatusOK, sesV2Request},
	{"SendGrid", http.StatusAccepted, sendgridRequest},
	{"Postmark", http.StatusOK, postmarkRequest},
	{"Mailgun", http.StatusOK, mailgunRequest},
	{"Resend", http.StatusOK, resendRequest},
}

// sesV1Request sends the mail raw, since v1 has no other way to attach a file.
func sesV1Request(m *mail, _ *enmime.Envelope) request {
	raw := append([]byte("To: "+m.to+"\r\n"), bytes.TrimSuffix(m.data, []byte(".\r\n"))...)
	form := url.Values{"Action": {"SendRawEmail"}, "RawMessage.Data": {base64.StdEncoding.EncodeToString(raw)}}
	return postForm("/", "application/x-www-form-urlencoded", []byte(form.Encode()))
}

func sesV2Request(m *mail, parsed *enmime.Envelope) request {
	return post("/v2/email/outbound-emails", object{
		"FromEmailAddress": m.from,
		"Destination":      object{"ToAddresses": []string{m.to}},
		"Content": object{"Simple": object{
			"Subject":     object{"Data": m.subject},
			"Body":        object{"Text": object{"Data": parsed.Text}, "Html": object{"Data": parsed.HTML}},
			"Attachments": attachments(parsed, "FileName", "ContentType", "RawContent"),
		}},
	})
}

func sendgridRequest(m *mail, parsed *enmime.Envelope) request {
	return post("/v3/mail/send", object{
		"from":             object{"email": m.from},
		"personalizations": []object{{"to": []object{{"email": m.to}}}},
		"subject":          m.subject,
		"content":          []object{{"type": "text/plain", "value": parsed.Text}, {"type": "text/html", "value": parsed.HTML}},
		"attachments":      attachments(parsed, "filename", "type", "content"),
	})
}

func postmarkRequest(m *mail, parsed *enmime.Envelope) request {
	return post("/email", object{
		"From": m.from, "To": m.to, "Subject": m.subject, "TextBody": parsed.Text, "HtmlBody": parsed.HTML,
		"Attachments": attachments(parsed, "Name", "ContentType", "Content"),
	})
}

func resendRequest(m *mail, parsed *enmime.Envelope) request {
	return post("/emails", object{
		"from": m.from, "to": m.to, "subject": m.subject, "text": parsed.Text, "html": parsed.HTML,
		"attachments": attachments(parsed, "filename", "content_type", "content"),
	})
}

// mailgunRequest ignores errors, because a bytes.Buffer takes every write.
func mailgunRequest(m *mail, parsed *enmime.Envelope) request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	fields := map[string]string{"from": m.from, "to": m.to, "subject": m.subject, "text": parsed.Text, "html": parsed.HTML}
	for name, value := range fields {
		_ = form.WriteField(name, value)
	}
	for _, part := range parsed.Attachments {
		file, _ := form.CreateFormFile("attachment", part.FileName)
		_, _ = file.Write(part.Content)
	}
	_ = form.Close()
	return postForm("/v3/example.com/messages", form.FormDataContentType(), body.Bytes())
}

// attachments takes a provider's names for the three fields.
func attachments(parsed *enmime.Envelope, name, contentType, content string) []object {
	list := []object{}
	for _, part := range parsed.Attachments {
		list = append(list, object{name: part.FileName, contentType: part.ContentType, content: part.Content})
	}
	return list
}
