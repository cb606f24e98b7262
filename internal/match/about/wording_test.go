package about

import (
	"slices"
	"testing"

	"github.com/catcher-mail/catcher/internal/vocabulary"
)

// Of these descriptions, each mail must fit the one that it names and no other.
var commonKinds = []string{
	"verification email", "password reset", "password changed", "sign-in code", "magic link", "security alert",
	"invitation", "welcome email", "order confirmation", "shipping", "invoice",
}

var wordings = []struct{ name, subject, body, want string }{
	{"Czech", "Ověření účtu", "", "verification email"},
	{"Danish password is no code", "Nulstil din adgangskode", "", "password reset"},
	{"Dutch compound", "Je inlogcode", "482913", "sign-in code"},
	{"Finnish compound", "Tilausvahvistus", "", "order confirmation"},
	{"Greek", "Ο κωδικός σας άλλαξε", "", "password changed"},
	{"Hebrew invitation is no order", "הוזמנת לצוות", "", "invitation"},
	{"Hungarian", "Megérkezett a számlád", "", "invoice"},
	{"Indonesian", "Pesanan Anda sudah dikirim", "", "shipping"},
	{"Japanese", "ログイン", "ボタンを押すとログインできます。", "magic link"},
	{"Persian", "بازیابی رمز عبور", "", "password reset"},
	{"Polish", "Logowanie z nowego urządzenia", "", "security alert"},
	{"Thai", "ยินดีต้อนรับสู่ Acme", "", "welcome email"},
	{"Vietnamese", "Mã đăng nhập của bạn", "482913", "sign-in code"},
	{"French is no English idiom", "Apollo", "On vous invite à nous rejoindre.", "invitation"},
	{"a URL stands for the word link", "Acme", "Um dein Passwort zu ändern: https://example.com/x", "password reset"},
	{"a sign-up to finish", "Acme", "Per completare la registrazione clicca qui.", "verification email"},
	{"already verified", "E-Mail-Adresse bestätigt", "", ""},
	{"code in place of a link", "Sign in to Acme", "Your code is 482913.", "sign-in code"},
	{"passcode for a stated purpose", "Your passcode", "Type 482913 to verify your address.", "verification email"},
	{"second factor added", "MFA method added", "", ""},
	{"the subject's word comes back", "Password help for Apollo", "We got your note today.\nPick a new password here.", "password reset"},
	{"quoted title", `New comment on "Reset password page"`, "Ship it.", ""},
	{"invitation that has ended", "Your invitation expired", "", ""},
	{"unpaid invoice", "Payment for invoice 7 failed", "", ""},
	{"welcome that confirms", "Welcome to Acme", "We send this confirmation of your registration.\nhttps://example.com/login", "welcome email"},
	{"subject in another language", "Nieuw wachtwoord", "You asked us for help today.\nUse the link to reset your password.", "password reset"},
	{"words after a URL", "Acme", "请求重置Acme（https://example.com/）的密码。", "password reset"},
	{"temporary password", "Account details for Acme", "You asked us for help today.\nTemporary password: vt7tm6fiq0", "password reset"},
	{"title of an issue", "[acme/web] Password reset fails (#12)", "Kim closed it.", ""},
	{"order not yet made", "Complete your order", "", ""},
}

func TestWordings(t *testing.T) {
	for _, tt := range wordings {
		t.Run(tt.name, func(t *testing.T) {
			for _, description := range commonKinds {
				d := mustParse(t, description)
				reason, ok := d.Fits(tt.subject, tt.body, nil)
				if ok != (description == tt.want) {
					t.Errorf("%q fits = %v (%s)", description, ok, reason)
				}
				if ok && !hasNeedle(d, sample{subject: tt.subject, body: tt.body}) {
					t.Errorf("%q fits, but none of its needles is there", description)
				}
			}
		})
	}
}

// A set that only a language names, through a slip of spelling, would never be used.
func TestLanguagesAddToKnownSets(t *testing.T) {
	var known []string
	for name := range vocabulary.Lines(wordsFile) {
		known = append(known, name)
	}
	for _, file := range vocabulary.ReadDir(languageFiles, "vocabulary/languages") {
		for name := range vocabulary.Lines(file) {
			if !slices.Contains(known, name) {
				t.Errorf("words.txt has no set %q", name)
			}
		}
	}
}
