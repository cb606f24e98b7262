package gosdk

import (
	"context"
	"encoding/base64"
	"fmt"
	"mime"
	"net/url"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ses"
	sestypes "github.com/aws/aws-sdk-go-v2/service/ses/types"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sesv2/types"
	"github.com/mailgun/mailgun-go/v5"
	"github.com/resend/resend-go/v3"
	"github.com/sendgrid/sendgrid-go"
	sgmail "github.com/sendgrid/sendgrid-go/helpers/mail"
)

const (
	fakeKey  = "fake"
	from     = "app@example.com"
	filename = "report.csv"
)

type mail struct {
	to, bcc, subject, text string
	file                   []byte
}

// sdk sends through one provider's SDK, to a base URL.
type sdk interface {
	// send returns the provider's ID for the mail.
	send(ctx context.Context, baseURL string, m mail) (string, error)
	// sendBatch sends "Your code is CODE" to each address, in one call.
	sendBatch(ctx context.Context, baseURL string, codes map[string]string) error
}

func awsConfig(baseURL string) aws.Config {
	credentials := func(context.Context) (aws.Credentials, error) {
		return aws.Credentials{AccessKeyID: fakeKey, SecretAccessKey: fakeKey}, nil
	}
	return aws.Config{Region: "us-east-1", BaseEndpoint: &baseURL, Credentials: aws.CredentialsProviderFunc(credentials)}
}

type sesV1SDK struct{}

// send composes the mail, since v1 has no other way to attach a file.
func (sesV1SDK) send(ctx context.Context, baseURL string, m mail) (string, error) {
	raw := fmt.Appendf(nil, "From: %s\r\nTo: %s\r\nSubject: %s\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n"+
		"--b\r\n\r\n%s\r\n--b\r\nContent-Disposition: attachment; filename=%s\r\nContent-Transfer-Encoding: base64\r\n\r\n%s\r\n--b--\r\n",
		from, m.to, mime.BEncoding.Encode("utf-8", m.subject), m.text, filename, base64.StdEncoding.EncodeToString(m.file))
	input := &ses.SendRawEmailInput{RawMessage: &sestypes.RawMessage{Data: raw}, Destinations: []string{m.to, m.bcc}}
	sent, err := ses.NewFromConfig(awsConfig(baseURL)).SendRawEmail(ctx, input)
	if err != nil {
		return "", err
	}
	return *sent.MessageId, nil
}

func (sesV1SDK) sendBatch(ctx context.Context, baseURL string, codes map[string]string) error {
	client := ses.NewFromConfig(awsConfig(baseURL))
	template := &sestypes.Template{TemplateName: new("code"), SubjectPart: new("Sign in"), TextPart: new("Your code is {{code}}")}
	if _, err := client.CreateTemplate(ctx, &ses.CreateTemplateInput{Template: template}); err != nil {
		return err
	}
	input := &ses.SendBulkTemplatedEmailInput{Source: new(from), Template: new("code"), DefaultTemplateData: new("{}")}
	for to, code := range codes {
		input.Destinations = append(input.Destinations, sestypes.BulkEmailDestination{
			Destination:             &sestypes.Destination{ToAddresses: []string{to}},
			ReplacementTemplateData: new(fmt.Sprintf(`{"code": %q}`, code)),
		})
	}
	_, err := client.SendBulkTemplatedEmail(ctx, input)
	return err
}

type sesV2SDK struct{}

func (sesV2SDK) send(ctx context.Context, baseURL string, m mail) (string, error) {
	sent, err := sesv2.NewFromConfig(awsConfig(baseURL)).SendEmail(ctx, &sesv2.SendEmailInput{
		FromEmailAddress: new(from),
		Destination:      &types.Destination{ToAddresses: []string{m.to}, BccAddresses: []string{m.bcc}},
		Content: &types.EmailContent{Simple: &types.Message{
			Subject:     &types.Content{Data: &m.subject},
			Body:        &types.Body{Text: &types.Content{Data: &m.text}},
			Attachments: []types.Attachment{{FileName: new(filename), RawContent: m.file}},
		}},
	})
	if err != nil {
		return "", err
	}
	return *sent.MessageId, nil
}

func (sesV2SDK) sendBatch(ctx context.Context, baseURL string, codes map[string]string) error {
	content := &types.EmailTemplateContent{Subject: new("Sign in"), Text: new("Your code is {{code}}")}
	input := &sesv2.SendBulkEmailInput{
		FromEmailAddress: new(from),
		DefaultContent:   &types.BulkEmailContent{Template: &types.Template{TemplateContent: content}},
	}
	for to, code := range codes {
		data := &types.ReplacementTemplate{ReplacementTemplateData: new(fmt.Sprintf(`{"code": %q}`, code))}
		input.BulkEmailEntries = append(input.BulkEmailEntries, types.BulkEmailEntry{
			Destination:             &types.Destination{ToAddresses: []string{to}},
			ReplacementEmailContent: &types.ReplacementEmailContent{ReplacementTemplate: data},
		})
	}
	_, err := sesv2.NewFromConfig(awsConfig(baseURL)).SendBulkEmail(ctx, input)
	return err
}

type sendgridSDK struct{}

// post compresses the body, which is an option of this SDK. It returns a refusal as a response, not as an error.
func (sendgridSDK) post(ctx context.Context, baseURL string, m *sgmail.SGMailV3) (string, error) {
	client := sendgrid.NewSendClient(fakeKey)
	client.BaseURL = baseURL + "/v3/mail/send"
	client.Headers["Content-Encoding"] = "gzip"
	response, err := client.SendWithContext(ctx, m.SetFrom(sgmail.NewEmail("", from)))
	if err != nil {
		return "", err
	}
	if response.StatusCode != 202 {
		return "", fmt.Errorf("%d %s", response.StatusCode, response.Body)
	}
	return response.Headers["X-Message-Id"][0], nil
}

func (s sendgridSDK) send(ctx context.Context, baseURL string, m mail) (string, error) {
	email := sgmail.NewSingleEmailPlainText(nil, m.subject, sgmail.NewEmail("", m.to), m.text)
	email.Personalizations[0].AddBCCs(sgmail.NewEmail("", m.bcc))
	email.AddAttachment(sgmail.NewAttachment().SetFilename(filename).SetContent(base64.StdEncoding.EncodeToString(m.file)))
	return s.post(ctx, baseURL, email)
}

func (s sendgridSDK) sendBatch(ctx context.Context, baseURL string, codes map[string]string) error {
	email := sgmail.NewV3Mail().AddContent(sgmail.NewContent("text/plain", "Your code is -code-"))
	email.Subject = "Sign in"
	for to, code := range codes {
		personalization := sgmail.NewPersonalization()
		personalization.AddTos(sgmail.NewEmail("", to))
		personalization.SetSubstitution("-code-", code)
		email.AddPersonalizations(personalization)
	}
	_, err := s.post(ctx, baseURL, email)
	return err
}

type mailgunSDK struct{}

func (mailgunSDK) post(ctx context.Context, baseURL string, m mailgun.Message) (string, error) {
	client := mailgun.NewMailgun(fakeKey)
	if err := client.SetAPIBase(baseURL); err != nil {
		return "", err
	}
	sent, err := client.Send(ctx, m)
	return sent.ID, err
}

func (s mailgunSDK) send(ctx context.Context, baseURL string, m mail) (string, error) {
	email := mailgun.NewMessage("example.com", from, m.subject, m.text, m.to)
	email.AddBCC(m.bcc)
	email.AddBufferAttachment(filename, m.file)
	return s.post(ctx, baseURL, email)
}

func (s mailgunSDK) sendBatch(ctx context.Context, baseURL string, codes map[string]string) error {
	email := mailgun.NewMessage("example.com", from, "Sign in", "Your code is %recipient.code%")
	for to, code := range codes {
		if err := email.AddRecipientAndVariables(to, object{"code": code}); err != nil {
			return err
		}
	}
	_, err := s.post(ctx, baseURL, email)
	return err
}

type resendSDK struct{}

func resendClient(baseURL string) (*resend.Client, error) {
	client := resend.NewClient(fakeKey)
	var err error
	client.BaseURL, err = url.Parse(baseURL + "/")
	return client, err
}

func (resendSDK) send(ctx context.Context, baseURL string, m mail) (string, error) {
	client, err := resendClient(baseURL)
	if err != nil {
		return "", err
	}
	sent, err := client.Emails.SendWithContext(ctx, &resend.SendEmailRequest{
		From: from, To: []string{m.to}, Bcc: []string{m.bcc}, Subject: m.subject, Text: m.text,
		Attachments: []*resend.Attachment{{Filename: filename, Content: m.file}},
	})
	if err != nil {
		return "", err
	}
	return sent.Id, nil
}

func (resendSDK) sendBatch(ctx context.Context, baseURL string, codes map[string]string) error {
	client, err := resendClient(baseURL)
	if err != nil {
		return err
	}
	var emails []*resend.SendEmailRequest
	for to, code := range codes {
		emails = append(emails, &resend.SendEmailRequest{From: from, To: []string{to}, Subject: "Sign in", Text: "Your code is " + code})
	}
	_, err = client.Batch.SendWithContext(ctx, emails)
	return err
}
