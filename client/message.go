package client

import "time"

// ListedMessage is a mail as a list shows it.
type ListedMessage struct {
	ID         string    `json:"id"`
	Cursor     string    `json:"cursor"`
	ReceivedAt time.Time `json:"receivedAt"`
	Subject    string    `json:"subject"`
	From       Address   `json:"from"`
	To         []Address `json:"to"`
	Cc         []Address `json:"cc"`
	Envelope   Envelope  `json:"envelope"`
	RunIDs     []string  `json:"runIds"`
	Size       int64     `json:"size"`
	Snippet    string    `json:"snippet"`
	Code       string    `json:"code"` // the one that a person would use
	Link       string    `json:"link"` // the one that a person would follow
	Read       bool      `json:"read"`
	Tags       []string  `json:"tags"`
	ClaimIDs   []string  `json:"claimIds"`
}

// Message is a whole mail.
type Message struct {
	Answer
	ListedMessage
	Headers     []Header     `json:"headers"`
	Text        string       `json:"text"` // made from the HTML if there is no other
	HTML        string       `json:"html"`
	Attachments []Attachment `json:"attachments"`
	Codes       []string     `json:"codes"`
	Links       []Link       `json:"links"`
	Warnings    []string     `json:"warnings"`
	Session     Session      `json:"session"`

	client *Client
}

// Address is one mailbox in a header.
type Address struct {
	Name    string `json:"name"`
	Address string `json:"address"`
}

// Envelope is who a mail was from and for according to SMTP.
type Envelope struct {
	From string   `json:"from"`
	To   []string `json:"to"`
}

// Header is one field of a mail's header, decoded.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Attachment is a file in a mail.
type Attachment struct {
	Filename    string `json:"filename"`
	ContentType string `json:"contentType"`
	ContentID   string `json:"contentId"`
	Size        int    `json:"size"`
	Inline      bool   `json:"inline"`
	URL         string `json:"url"` // a path that serves its bytes

	client *Client
}

// Link is a link in a mail.
type Link struct {
	URL  string `json:"url"`
	Text string `json:"text"`
}

// Session is how a mail reached catcher.
type Session struct {
	Via        string `json:"via"`
	Protocol   string `json:"protocol"` // smtp, import, ses, sendgrid, postmark, mailgun or resend
	Remote     string `json:"remote"`
	Helo       string `json:"helo"`
	User       string `json:"user"`
	TLS        string `json:"tls"`
	Transcript string `json:"transcript"`

	ProviderMessageID string `json:"providerMessageId"` // the ID in the provider's answer to the app
}
