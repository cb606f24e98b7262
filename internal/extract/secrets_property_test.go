package extract

import (
	"encoding/base64"
	"fmt"
	"html"
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	lowerCase    = "abcdefghijklmnopqrstuvwxyz"
	alphanumeric = lowerCase + "ABCDEFGHIJKLMNOPQRSTUVWXYZ" + asciiDigits
	usualSymbols = "!@#$%^&*()-_=+?"
	allSymbols   = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
)

type secretMaker struct{ *rand.Rand }

func (m secretMaker) text(alphabet string, minLength, maxLength int) string {
	out := make([]byte, minLength+m.IntN(maxLength-minLength+1))
	for i := range out {
		out[i] = alphabet[m.IntN(len(alphabet))]
	}
	return string(out)
}

func (m secretMaker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m secretMaker) password() string {
	word := func() string { return m.pick("apple", "river", "stone", "Tiger", "maple", "cloud", "violet", "harbor") }
	switch m.IntN(6) {
	case 0:
		return m.text(alphanumeric, 8, 16)
	case 1:
		return m.text(alphanumeric+allSymbols, 10, 32)
	case 2:
		return m.text(usualSymbols, 1, 1) + m.text(alphanumeric, 8, 12) + m.text(usualSymbols, 1, 1)
	case 3:
		return strings.Join([]string{word(), word(), word()}, m.pick("-", "_", "."))
	}
	return m.text(alphanumeric+usualSymbols, 8, 24)
}

func (m secretMaker) token() string {
	hex := func(n int) string { return m.text("0123456789abcdef", n, n) }
	urlSafe := func(n int) string { return m.text(alphanumeric+"-_", n, n+20) }
	switch m.IntN(7) {
	case 0:
		return strings.Join([]string{hex(8), hex(4), hex(4), hex(4), hex(12)}, "-")
	case 1:
		return base64.StdEncoding.EncodeToString([]byte(m.text(alphanumeric+allSymbols, 10, 64)))
	case 2:
		return hex(32 + 8*m.IntN(5))
	case 3:
		return m.pick("key_test_", "pat_", "ak-") + m.text(alphanumeric, 20, 48)
	case 4:
		return "eyJ" + urlSafe(20) + "." + urlSafe(60) + "." + urlSafe(43)
	case 5:
		return m.text(alphanumeric, 200, maxSecretLength)
	}
	return urlSafe(12)
}

var secretWordings = []struct{ password, token, is, more string }{
	{"Your temporary password", "Your reset token", "is", "Keep it to yourself."},
	{"Password", "API key", "is", "It expires in 24 hours."},
	{"Your new password", "Your confirmation code", "is", "Thanks for joining us."},
	{"Ihr vorläufiges Passwort", "Ihr API-Schlüssel", "lautet", "Bitte nicht weitergeben."},
	{"Votre mot de passe temporaire", "Votre jeton d'accès", "est", "Merci de votre confiance."},
	{"Tu contraseña temporal", "Tu clave de API", "es", "Gracias por registrarte."},
	{"Sua senha provisória", "Seu token de acesso", "é", "Obrigado."},
	{"Je tijdelijke wachtwoord", "Je verificatiecode", "is", "Bedankt."},
	{"Twoje hasło tymczasowe", "Twój klucz API", "to", "Dziękujemy."},
	{"Ваш временный пароль", "Ваш токен", "—", "Никому его не сообщайте."},
	{"Geçici şifreniz", "API anahtarınız", "", "Teşekkürler."},
	{"仮パスワード", "アクセストークン", "は", "大切に保管してください。"},
	{"您的临时密码", "您的令牌", "是", "请勿告知他人。"},
}

// In a layout, LABEL, IS, SECRET and MORE are replaced. A layout that starts with a tag is HTML.
var secretLayouts = []string{
	"LABEL: SECRET\r\n\r\nMORE",
	"Username: kim_99\nLABEL: SECRET\nMORE",
	"LABEL IS:\n\n    SECRET\n\nMORE\n\nhttps://example.com/login",
	"LABEL:\r\nSECRET\r\n",
	"LABEL IS SECRET. MORE",
	"Order 551209 is on its way.\n\nLABEL IS \"SECRET\". MORE",
	"LABEL:\n----------\nSECRET\n----------\nMORE",
	"<p>LABEL IS <b>SECRET</b>. MORE</p>",
	"<p>LABEL:</p><p><code>SECRET</code></p><p>MORE</p>",
	"<p><b>LABEL:</b> SECRET<br>MORE</p>",
	"<p>LABEL:<strong>SECRET</strong></p>",
	`<h2>LABEL</h2><div style="font-size:28px">SECRET</div><p>MORE</p><p>© 2027 Example, Suite 4100</p>`,
	"<table><tr><td>ID<td>u7741x<tr><td>LABEL<td>SECRET</table>",
	"<table><tr><th>Username<th>LABEL<tr><td>kim.lee7<td>SECRET</table>",
	"<p>LABEL IS:</p><pre>SECRET</pre>",
}

func TestRandomSecretsComeOutWholeOrNotAtAll(t *testing.T) {
	const mails, minWholePercent = 5000, 98
	m := secretMaker{rand.New(rand.NewPCG(13, 1))}
	whole := 0
	for range mails {
		wording := secretWordings[m.IntN(len(secretWordings))]
		label, want := wording.password, m.password()
		if m.IntN(2) == 0 {
			label, want = wording.token, m.token()
		}
		layout := m.pick(secretLayouts...)
		written := want
		if strings.HasPrefix(layout, "<") {
			written = html.EscapeString(want)
		}
		body := strings.NewReplacer("LABEL", label, "IS", wording.is, "SECRET", written, "MORE", wording.more).Replace(layout)

		switch got := mailOf(m.pick("Your account", "Welcome", label), body).Code(CodeHint{}); got {
		case want:
			whole++
		case "":
			t.Logf("no code in %q", body)
		default:
			t.Errorf("Code() = %q, want %q, in %q", got, want, body)
		}
	}
	result := fmt.Sprintf("%d of %d secrets came out whole", whole, mails)
	t.Log(result)
	if whole*100 < mails*minWholePercent {
		t.Errorf("%s, want at least %d%%", result, minWholePercent)
	}
}
