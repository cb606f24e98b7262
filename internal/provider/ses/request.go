package ses

import "github.com/catcher-mail/catcher/internal/compose"

// These types are the JSON of v2.

// sendRequest is SendEmail.
type sendRequest struct {
	FromEmailAddress     string
	ReplyToAddresses     []string
	Destination          destination
	Content              content
	EmailTags            []tag
	ConfigurationSetName string
}

type destination struct{ ToAddresses, CcAddresses, BccAddresses []string }

type tag struct{ Name, Value string }

// content has exactly one of its fields.
type content struct {
	Simple   *simpleContent
	Raw      *rawContent
	Template *templateContent
}

type simpleContent struct {
	Subject     *text
	Body        struct{ Text, HTML *text }
	Headers     []compose.Header
	Attachments []attachment
}

type text struct{ Data string }

type rawContent struct{ Data []byte }

type templateContent struct {
	TemplateName, TemplateArn string
	TemplateContent           *template // an inline one, in place of a name
	TemplateData              string    // JSON
	Headers                   []compose.Header
	Attachments               []attachment

	replacementData string // of one bulk entry; it overrides TemplateData
}

type attachment struct {
	FileName, ContentType, ContentID, ContentDisposition string
	RawContent                                           []byte
}

// bulkRequest is SendBulkEmail.
type bulkRequest struct {
	FromEmailAddress     string
	ReplyToAddresses     []string
	DefaultContent       struct{ Template templateContent }
	DefaultEmailTags     []tag
	BulkEmailEntries     []bulkEntry
	ConfigurationSetName string
}

type bulkEntry struct {
	Destination             destination
	ReplacementTags         []tag
	ReplacementHeaders      []compose.Header
	ReplacementEmailContent struct {
		ReplacementTemplate struct{ ReplacementTemplateData string }
	}
}
