package smtp_test

import (
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/smtp"
)

func TestAnyCredentialsPassAndStayHidden(t *testing.T) {
	plain, oauth := b64("\x00shop\x00secret"), b64("user=shop\x01auth=Bearer secret\x01\x01")
	longToken := b64("user=shop\x01auth=Bearer " + strings.Repeat("t", 9000) + "\x01\x01")
	tests := []struct{ name, before, secret, codes, user string }{
		{"PLAIN", "AUTH PLAIN ", plain, "235", "shop"},
		{"PLAIN in two steps", "AUTH PLAIN\r\n", plain, "334 235", "shop"},
		{"PLAIN malformed", "AUTH PLAIN ", b64("shop:secret"), "235", ""},
		{"LOGIN", "AUTH LOGIN\r\n" + b64("shop"), b64("secret"), "334 334 235", "shop"},
		{"LOGIN with the user at once", "auth login " + b64("shop"), b64("secret"), "334 235", "shop"},
		{"LOGIN with no user", "AUTH LOGIN\r\n\r\n", b64("secret"), "334 334 235", ""},
		{"CRAM-MD5", "AUTH CRAM-MD5\r\n", b64("the shop 0123abcd"), "334 235", "the shop"},
		{"XOAUTH2", "AUTH XOAUTH2 ", oauth, "235", "shop"},
		{"XOAUTH2 with a long token", "AUTH XOAUTH2\r\n", longToken, "334 235", "shop"},
		{"no mechanism", "AUTH ", plain, "504", ""},
		{"an answer that nobody asked for", "AUTH NTLM\r\n", plain, "504 500", ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			srv := start(t, setup{})
			srv.dial(t).play(ehlo, "250", tt.before+tt.secret, tt.codes, from+to+data+body+dot, "250 250 354 250")
			session := srv.onlyMail(t).session
			if session.User != tt.user || len(session.Warnings) > 0 {
				t.Errorf("user = %q, want %q; warnings %q", session.User, tt.user, session.Warnings)
			}
			if strings.Contains(session.Transcript, tt.secret[:8]) {
				t.Errorf("the transcript shows the secret:\n%s", session.Transcript)
			}
		})
	}
}

func TestRequiredCredentials(t *testing.T) {
	srv := start(t, setup{options: smtp.Options{Authenticate: func(user, password string) bool {
		return user == "shop" && password == "secret"
	}}})
	c := srv.dial(t)
	if offers := c.play(ehlo, "250"); !strings.Contains(offers, "\nAUTH PLAIN LOGIN\n") {
		t.Errorf("EHLO offers %q", offers)
	}
	c.play(
		"AUTH CRAM-MD5\r\n", "504",
		"AUTH LOGIN\r\n*\r\n", "334 501",
		"AUTH PLAIN "+b64("\x00shop\x00wrong"), "535",
		from+to+data, "530 530 530",
		"AUTH LOGIN\r\n"+b64("shop")+b64("secret"), "334 334 235",
		from+to+data+body+dot, "250 250 354 250",
	)
	srv.onlyMail(t)
	srv.wantAttempts(t, "504 : ", "501 : ", "535 : ", "530 : ", "530 buyer@example.com: 530 5.7.0 Send AUTH first")
}

func TestAuthMistakesGetTheirOwnReplies(t *testing.T) {
	srv := start(t, setup{})
	srv.dial(t).play(
		ehlo, "250",
		"AUTH PLAIN !!!\r\n", "501",
		"AUTH LOGIN\r\n!!!\r\n", "334 501",
		from+"AUTH PLAIN "+b64("\x00shop\x00secret"), "250 503",
		to+data+body+dot, "250 354 250",
	)
	srv.onlyMail(t)
}

func TestXCLIENTIsAcceptedButNotBelieved(t *testing.T) {
	srv := start(t, setup{options: smtp.Options{Authenticate: func(string, string) bool { return false }}})
	srv.dial(t).play(ehlo+"XCLIENT ADDR=192.0.2.1 LOGIN=shop\r\n"+from, "250 250 530")
}
