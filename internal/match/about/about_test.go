package about

import (
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/fold"
)

type sample struct {
	subject, body string
	attachments   []string
}

const footer = "\n\nForgot your password? Reset it here.\nUnsubscribe from our newsletter | Report abuse\n© Acme Inc."

var samples = map[string]sample{
	"verify link":       {subject: "Confirm your email address", body: "Hi,\nClick the button to finish.\nYour account will be deleted in a week without it." + footer},
	"verify code":       {subject: "481516 is your Acme code", body: "Hello,\n\nEnter this code to verify your e-mail address: 481516"},
	"verify in welcome": {subject: "Welcome to Globex!", body: "We are glad to have you.\nPlease take a moment to confirm the\nemail address that you gave us.\nActivate account"},
	"verify in German":  {subject: "Bitte bestätige deine E-Mail-Adresse", body: "Hallo,\nklicke auf den Link."},
	"welcome":           {subject: "Welcome to Acme", body: "Your account is ready.\nHere are three things to try." + footer},
	"welcome, ahead":    {subject: "Welcome aboard", body: "We will send a separate email to verify your address.\nTake the tour."},
	"bare code":         {subject: "Your Acme code", body: "Your code is 481516."},
	"reset":             {subject: "Reset your password", body: "Someone asked for a password change.\nYour password can be changed with this link.\nYour password won't be changed until you do."},
	"reset, vague":      {subject: "A message from Initech", body: "Hi there,\n\nForgot your password? Choose another at https://example.com/invoice"},
	"reset by code":     {subject: "Your verification code", body: "Use 902113 to reset your password."},
	"reset in Chinese":  {subject: "【Acme】重置您的密码", body: "请点击链接。"},
	"changed":           {subject: "Your password was changed", body: "This is just a notice.\nIf you did not do this, reset your password now."},
	"changed, in body":  {subject: "Password reset", body: "Hi,\nYour password has been reset successfully."},
	"alert":             {subject: "New sign-in to your account", body: "We saw a sign-in from Lisbon.\nIf you did not request this, reset your password."},
	"magic link":        {subject: "Sign in to Acme", body: "https://example.com/verify?token=1"},
	"login code":        {subject: "Your login code", body: "Your verification code is 220913."},
	"order":             {subject: "Order confirmation #1042", body: "Thanks for your order.\nWe'll send an email when it has shipped.\nShipping address: 1 Main St", attachments: []string{"AcmeInvoice77.pdf"}},
	"order, bare":       {subject: "Your order 2077", body: "2 items, $40 in all.\nThey will be shipped on Monday."},
	"shipped":           {subject: "Your order 2078", body: "Good news: your parcel is on its way."},
	"receipt":           {subject: "Your receipt from Globex", body: "You paid $12.\nSee our refund policy."},
	"refund":            {subject: "We have refunded your order", body: "It takes five days."},
	"payment failed":    {subject: "Action needed", body: "Hello,\nYour card was declined."},
	"team invitation":   {subject: "Bill invited you to Apollo", body: "Accept, then set your password.", attachments: []string{"invoice-icon.png"}},
	"event invitation":  {subject: "Invitation: spring webinar", body: "Tuesday at ten."},
	"email change":      {subject: "Your email address was changed", body: "You can sign in with the new one."},
	"deletion":          {subject: "Confirm account deletion", body: "This cannot be undone."},
	"trial":             {subject: "Your trial expires in 3 days", body: "Pick a plan."},
	"newsletter":        {subject: "The Acme weekly digest", body: "Ten ways to pick a password.\nUse promo code SAVE10." + footer},
	"statement":         {subject: "Your statement is ready", body: "Hi there,\nIt covers March.\nTo reset your password, visit the help centre."},
	"reset, late":       {subject: "Action required", body: "Hi there,\nWe had a request for your account.\nReset your password"},
	"report":            {subject: "Figures for Q3", body: "Reports attached." + footer, attachments: []string{"quarterly_figures.xlsx"}},
}

// Each description must fit the samples listed and no others.
var fitting = map[string][]string{
	"verification email":           {"bare code", "verify link", "verify code", "verify in welcome", "verify in German"},
	"confirm your email":           {"verify link", "verify code", "verify in welcome", "verify in German"},
	"Account Activation":           {"verify link", "verify code", "verify in welcome", "verify in German"},
	"email verification code":      {"verify code"},
	"verification code":            {"bare code", "verify code", "reset by code", "login code"},
	"the OTP":                      {"bare code", "verify code", "reset by code", "login code"},
	"login code":                   {"bare code", "login code"},
	"magic link":                   {"magic link"},
	"sign-in email":                {"bare code", "magic link", "login code"},
	"welcome email":                {"welcome, ahead", "welcome", "verify in welcome"},
	"password reset email":         {"reset", "reset, vague", "reset, late", "reset by code", "reset in Chinese"},
	"forgot password":              {"reset", "reset, vague", "reset, late", "reset by code", "reset in Chinese"},
	"密码重置邮件":                       {"reset", "reset, vague", "reset, late", "reset by code", "reset in Chinese"},
	"password reset code":          {"reset by code"},
	"password changed":             {"changed", "changed, in body"},
	"password change notification": {"changed", "changed, in body"},
	"security alert":               {"alert"},
	"order confirmation":           {"order", "order, bare"},
	"order #1042":                  {"order"},
	"shipping confirmation":        {"shipped"},
	"the invoice":                  {"order", "receipt"},
	"payment receipt":              {"order", "receipt"},
	"the Acme invoice":             {"order"},
	"refund":                       {"refund"},
	"failed payment":               {"payment failed"},
	"the team invitation":          {"team invitation"},
	"an invite":                    {"team invitation", "event invitation"},
	"invitation to Apollo":         {"team invitation"},
	"email change":                 {"email change"},
	"parcel tracking":              {"shipped"},
	"the refund that we triggered": {"refund"},
	"account deletion":             {"deletion"},
	"trial ending reminder":        {"trial"},
	"newsletter":                   {"newsletter"},
	"quarterly report":             {"report"},
	"abuse report":                 nil,
	"unsubscribe confirmation":     nil,
	"flight itinerary":             nil,
}

func TestFits(t *testing.T) {
	for description, want := range fitting {
		t.Run(description, func(t *testing.T) {
			d := mustParse(t, description)
			for name, mail := range samples {
				reason, ok := d.Fits(mail.subject, mail.body, mail.attachments)
				if ok != slices.Contains(want, name) {
					t.Errorf("fits %q = %v (%s)", name, ok, reason)
				}
				if ok && !hasNeedle(d, mail) {
					t.Errorf("fits %q, which has none of the needles %q", name, d.Needles())
				}
			}
		})
	}
}

func TestReason(t *testing.T) {
	tests := []struct{ description, sample, want string }{
		{"forgot password", "reset", `subject has "password" and "reset"`},
		{"the Globex invoice", "receipt", `subject has "receipt" and "globex"`},
		{"failed payment", "payment failed", `body has "card" and "declined"`},
		{"quarterly report", "report", `body has "report"; an attachment's name has "quarterly"`},
	}
	for _, tt := range tests {
		mail := samples[tt.sample]
		if got, _ := mustParse(t, tt.description).Fits(mail.subject, mail.body, mail.attachments); got != tt.want {
			t.Errorf("%q: reason = %s, want %s", tt.description, got, tt.want)
		}
	}
}

func TestWordForms(t *testing.T) {
	tests := []struct {
		description, subject string
		want                 bool
	}{
		{"export finished", "Finishing your exports", true},
		{"company policies", "A policy for companies", true},
		{"approval", "Approved", true},
		{"planning", "The plan", true},
		{"meetings", "Meeting at ten", true},
		{"resume", "Votre RÉSUMÉ", true},
		{"报告", "季度报告已生成", true},
		{"port", "Your report and portal", false},
		{"news", "Something new", false},
		{"ticket 104", "Ticket 1042", false},
	}
	for _, tt := range tests {
		d := mustParse(t, tt.description)
		if _, got := d.Fits(tt.subject, "", nil); got != tt.want || got && !hasNeedle(d, sample{subject: tt.subject}) {
			t.Errorf("%q fits %q = %v with needles %q, want %v", tt.description, tt.subject, got, d.Needles(), tt.want)
		}
	}
}

func TestParseRefusesWhatFitsAnyMail(t *testing.T) {
	for _, description := range []string{"", "the email", " ?! ", "the latest e-mail that was sent", strings.Repeat("long ", 200)} {
		if _, err := Parse(description); err == nil || !strings.Contains(err.Error(), "password reset email") {
			t.Errorf("Parse(%.20q) = %v, want an error with an example", description, err)
		}
	}
}

func FuzzNeedles(f *testing.F) {
	for _, mail := range samples {
		f.Add(mail.subject, mail.subject, mail.body, strings.Join(mail.attachments, ""))
	}
	f.Fuzz(func(t *testing.T, description, subject, body, attachment string) {
		d, err := Parse(description)
		if err != nil {
			return
		}
		mail := sample{subject, body, []string{attachment}}
		if _, ok := d.Fits(subject, body, mail.attachments); ok && !hasNeedle(d, mail) {
			t.Errorf("the mail fits but has none of the needles %q", d.Needles())
		}
	})
}

func BenchmarkFits(b *testing.B) {
	d, mail := mustParse(b, "password reset email"), samples["welcome"]
	for b.Loop() {
		d.Fits(mail.subject, mail.body, nil)
	}
}

func mustParse(t testing.TB, description string) *Description {
	t.Helper()
	d, err := Parse(description)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func hasNeedle(d *Description, mail sample) bool {
	text := fold.Loose(mail.subject + "\n" + mail.body + "\n" + strings.Join(mail.attachments, "\n"))
	return slices.ContainsFunc(d.Needles(), func(needle string) bool { return strings.Contains(text, needle) })
}
