package templates

import (
	"cmp"
	"strconv"
	"strings"
)

// usualProvidersURL is what the snippets show while no port serves the providers.
const usualProvidersURL = "http://127.0.0.1:8026"

type provider struct {
	protocol, label string
	where, settings string
}

var providers = []provider{
	{"ses", "Amazon SES", "Environment variables", `AWS_ENDPOINT_URL_SES=$URL
AWS_ENDPOINT_URL_SESV2=$URL
AWS_REGION=us-east-1
AWS_ACCESS_KEY_ID=any
AWS_SECRET_ACCESS_KEY=any`},
	{"sendgrid", "SendGrid", "With @sendgrid/mail", `sgMail.setApiKey("SG.any"); // first, because it resets the URL
sgMail.client.setDefaultRequest("baseUrl", "$URL");`},
	{"postmark", "Postmark", "With postmark for Node.js", `const client = new ServerClient("any", {
  requestHost: "$ADDRESS",
  useHttps: $IS_HTTPS,
});`},
	{"mailgun", "Mailgun", "With mailgun.js", `const client = new Mailgun(FormData).client({
  username: "api",
  key: "any",
  url: "$URL",
});`},
	{"resend", "Resend", "Environment variables. For Go and Ruby, end the URL with a slash.", `RESEND_BASE_URL=$URL
RESEND_API_KEY=any`},
}

func providerLabel(protocol string) string {
	for _, p := range providers {
		if p.protocol == protocol {
			return p.label
		}
	}
	return protocol
}

func (p provider) settingsFor(baseURL string) string {
	baseURL = cmp.Or(baseURL, usualProvidersURL)
	scheme, address, _ := strings.Cut(baseURL, "://")
	isHTTPS := strconv.FormatBool(scheme == "https")
	return strings.NewReplacer("$URL", baseURL, "$ADDRESS", address, "$IS_HTTPS", isHTTPS).Replace(p.settings)
}
