package ses

import (
	"cmp"
	"slices"

	"github.com/catcher-mail/catcher/internal/compose"
	"github.com/catcher-mail/catcher/internal/provider"
)

const maxBulkEntries = 50

// probeAddress is both sender and recipient of the mail with which Nodemailer's verify() tests its settings.
const probeAddress = "invalid@invalid"

// send stores one mail, and returns its ID. decodeRefusal is why the request could not be read whole, or nil.
func (p *ses) send(r *provider.Request, request sendRequest, decodeRefusal *provider.Refusal) (id string, err error) {
	m, err := p.mail(r, request)
	if err != nil {
		return "", err
	}
	if m.From.Address == probeAddress && slices.Equal(m.Envelope().To, []string{probeAddress}) {
		// Nodemailer takes this error as success. It is no failed delivery, so it is not recorded.
		return "", &provider.Refusal{Cause: provider.Rejected, Message: "Email address is not verified."}
	}
	if decodeRefusal != nil {
		m.Refusal = decodeRefusal
	}
	return m.ID, r.SendAll(m)
}

// sendBulk returns a mail for each entry. Those with a Refusal were not stored.
func (p *ses) sendBulk(r *provider.Request, bulk bulkRequest, decodeRefusal *provider.Refusal) ([]*provider.Mail, error) {
	var mails []*provider.Mail
	for _, entry := range bulk.BulkEmailEntries[:min(len(bulk.BulkEmailEntries), maxBulkEntries+1)] {
		m, err := p.mail(r, bulk.requestFor(entry))
		if err != nil {
			return nil, err
		}
		mails = append(mails, m)
	}
	if refusal := cmp.Or(decodeRefusal, bulk.check()); refusal != nil {
		return nil, r.Refuse(refusal, mails...)
	}
	return mails, r.SendEach(mails)
}

// check refuses what is wrong with the request as a whole.
func (b bulkRequest) check() *provider.Refusal {
	if len(b.BulkEmailEntries) == 0 || len(b.BulkEmailEntries) > maxBulkEntries {
		return provider.Invalidf("A bulk send must have 1 to %d destinations.", maxBulkEntries)
	}
	return cmp.Or(checkSender(provider.Address(b.FromEmailAddress)), b.DefaultContent.Template.check())
}

func (b bulkRequest) requestFor(entry bulkEntry) sendRequest {
	template := b.DefaultContent.Template
	template.replacementData = entry.ReplacementEmailContent.ReplacementTemplate.ReplacementTemplateData
	template.Headers = replaceHeaders(template.Headers, entry.ReplacementHeaders)
	return sendRequest{
		FromEmailAddress:     b.FromEmailAddress,
		ReplyToAddresses:     b.ReplyToAddresses,
		Destination:          entry.Destination,
		Content:              content{Template: &template},
		EmailTags:            slices.Concat(b.DefaultEmailTags, entry.ReplacementTags),
		ConfigurationSetName: b.ConfigurationSetName,
	}
}

func replaceHeaders(defaults, replacements []compose.Header) []compose.Header {
	byName := provider.Object{}
	for _, header := range slices.Concat(defaults, replacements) {
		byName[header.Name] = header.Value
	}
	return byName.Headers()
}
