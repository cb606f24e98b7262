package templates

import (
	"net"
	"strings"
)

// Port is where a sender reaches one of our SMTP listeners.
type Port struct {
	Name, Host, Port string
}

func (p Port) address() string { return net.JoinHostPort(p.Host, p.Port) }

type framework struct {
	tab
	file, settings string
}

var frameworks = []framework{
	{tab{id: "node", label: "Node.js"}, "With Nodemailer", `const transport = nodemailer.createTransport({
  host: "$HOST",
  port: $PORT,
});`},
	{tab{id: "django", label: "Django"}, "settings.py", `EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
EMAIL_HOST = "$HOST"
EMAIL_PORT = $PORT`},
	{tab{id: "rails", label: "Rails"}, "config/environments/development.rb", `config.action_mailer.delivery_method = :smtp
config.action_mailer.smtp_settings = {
  address: "$HOST", port: $PORT
}`},
	{tab{id: "laravel", label: "Laravel"}, ".env", `MAIL_MAILER=smtp
MAIL_HOST=$HOST
MAIL_PORT=$PORT`},
	{tab{id: "symfony", label: "Symfony"}, ".env.local", `MAILER_DSN=smtp://$ADDRESS`},
	{tab{id: "spring", label: "Spring"}, "application.properties", `spring.mail.host=$HOST
spring.mail.port=$PORT`},
	{tab{id: "dotnet", label: ".NET"}, "With MailKit", `using var client = new SmtpClient();
client.Connect("$HOST", $PORT, SecureSocketOptions.None);`},
	{tab{id: "go", label: "Go"}, "With net/smtp", `err := smtp.SendMail("$ADDRESS", nil, from, to, mail)`},
	{tab{id: "curl", label: "curl"}, "In a terminal", `printf 'Subject: Hello\r\n\r\nYour code is 481516.\r\n' |
  curl smtp://$ADDRESS -T - \
    --mail-from app@example.com --mail-rcpt reader@example.com`},
}

func frameworkTabs() (tabs []tab) {
	for _, f := range frameworks {
		tabs = append(tabs, f.tab)
	}
	return tabs
}

func (f framework) settingsFor(p Port) string {
	return strings.NewReplacer("$HOST", p.Host, "$PORT", p.Port, "$ADDRESS", p.address()).Replace(f.settings)
}
