package extract

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// mailOf takes a body that starts with a tag as HTML, and any other as text.
func mailOf(subject, body string) *Mail {
	if strings.HasPrefix(body, "<") {
		return New(subject, "", body)
	}
	return New(subject, body, "")
}

var codeTests = []struct{ name, subject, body, want string }{
	{"after its label", "", "Your code is 482913.", "482913"},
	{"before its label", "", "482913 is the OTP for your payment of INR 12500 on card ending 7712.", "482913"},
	{"no space after the colon", "", "Code:4829", "4829"},
	{"for joining, with an offer elsewhere", "", "To join, use the code 482913\n\nOur offers change each week.", "482913"},
	{"confirmation code near an order number", "", "Order number 5520117\n\nYour confirmation code\n\n48291", "48291"},
	{"told to enter it", "", "Enter 482913 to verify your address.", "482913"},
	{"set apart below its label", "", "Your sign-in code is below.\n\nKeep it safe.\n\n  0042\n", "0042"},
	{"set apart above its label", "", "Hello,\n\n482913\n\nUse the code above to log in.", "482913"},
	{"large, with only the subject to explain it", "Sign in", "<p>Uthibitisho wako</p><h1>482913</h1>", "482913"},
	{"in a bullet", "", "Security code\n\n* 482913\n", "482913"},
	{"label in the next sentence", "", "Here you go: 482913\n\nThat is your sign-in code.", "482913"},
	{"wrapped sentence", "", "Somebody asked to sign in to your account just now, and the code\nfor that is 4829 until noon.", "4829"},
	{"only in the subject", "482913 is your code", "Welcome back.", "482913"},
	{"label names the account", "", "The verification code for your account is 482913", "482913"},
	{"looks like a year", "", "Your PIN is 2024. It works until 5 May 2027.", "2024"},
	{"grouped", "", "Your code is 482\u00a0913.", "482913"},
	{"in pairs", "", "Saisissez le code 48 29 13.", "482913"},
	{"hyphenated", "", "Your code: 482\u2011913", "482-913"},
	{"prefixed", "", "Q-482913 is your verification code.", "Q-482913"},
	{"lower-case mix", "", "<p>Your code is <b>ab3f9k</b></p>", "ab3f9k"},
	{"grouped mix", "", "<p>Your sign-in code:</p><p>A7K 2QP</p>", "A7K2QP"},
	{"letters set apart", "Sign-in code", "Your code is below.\n\nBQTW-ZKRD\n", "BQTW-ZKRD"},
	{"letters like a word", "", "Your one-time passcode is BAKOTE.", "BAKOTE"},
	{"words", "", "Paste this login code: merry-otter-bakes-pie", "merry-otter-bakes-pie"},
	{"split over spans", "", "<p>Your code: <span>48</span><span>29</span>\u200b13</p>", "482913"},
	{"a digit to a cell", "", "<p>Code:</p><table><tr><td>4<td>8<td>2<td>9</table><table><tr><td>1<td>Open the app</table>", "4829"},
	{"cells after an accented word", "", "<p>Código de verificación</p><table><tr><td>4<td>8<td>2<td>9</table>", "4829"},
	{"cells after a numbered heading", "", "<p>Code for step 2</p><table><tr><td>4<td>8<td>2<td>9</table>", "4829"},
	{"under a heading", "Your code", "<h1>Confirm your account</h1><p>482913</p>", "482913"},
	{"cells with a dash", "", "<p>Code:</p><table><tr><td>K<td>4<td>P<td>-<td>9<td>Z<td>T</table>", "K4P-9ZT"},
	{"bold without spaces", "", "<p>Your code is<b>482913</b>for today</p>", "482913"},
	{"under a column heading", "", "<table><tr><th>Login code<th>Account<tr><td>4829<td>551209</table>", "4829"},
	{"beside an order number", "Order 551209", "Your verification code for order 551209 is 4829.", "4829"},
	{"plain label near an order", "Order 551209", "Thanks for your order. Your code is 4829.", "4829"},
	{"beside a name with a number", "", "Your verification code for Kiosk 551209 is 4829.", "4829"},
	{"beside an old code", "", "Your previous code 111222 is no longer valid. Your new code is 4829.", "4829"},
	{"beside a struck code", "", "<p>Your code: <s>111222</s> 482913</p>", "482913"},
	{"beside an example", "", "<p>Enter the code (for example 123456) in the app.</p><h2>4829</h2>", "4829"},
	{"beside a discount", "Verify and get 20% off", "<p>Your code</p><h1>482913</h1>", "482913"},
	{"beside a hidden one", "", `<p hidden>Your code is 111222</p><p>Your code is 4829</p>`, "4829"},
	{"boxed digits", "", "Your code:\n\n[4] [8] [2] [9]", "4829"},
	{"digits between dots", "", "<p>Your code</p><p>4 · 8 · 2 · 9</p>", "4829"},
	{"mathematical digits", "", "Your code is 𝟺𝟾𝟸𝟿.", "4829"},
	{"label in brackets", "", "482913 (login code)", "482913"},
	{"after an abbreviation", "", "Codul dvs. pentru plata 551209 este 482913. Expiră în 5 minute.", "482913"},
	{"told to enter it, under a plain label", "Code", "To confirm, type 482913.", "482913"},
	{"the new one wins", "", "We mailed verification code 111222 at noon. Your new code: 482913", "482913"},
	{"in place of a dead one", "", "Code 111222 timed out. Try using 482913 now.", "482913"},
	{"dead and new in one sentence", "", "验证码111222已过期，本次验证码是482913。", "482913"},
	{"dead only later", "", "Code 482913 is no longer valid after 10 minutes.", "482913"},
	{"beside the code's own reference", "", "OTP ref: 551209\nOTP: 482913", "482913"},
	{"beside a request code", "", "Código de solicitud: 551209\nCódigo: 482913", "482913"},
	{"beside a clipped one", "", `<p style="clip:rect(0 0 0 0)">Login code 111222</p><p>Code: 4829</p>`, "4829"},
	{"after endless numbers", "", strings.Repeat("Row 551209 done.\n", 5000) + "Your code is 4829.", "4829"},

	{"German", "", "Der alte Code 111222 ist ungültig, der neue lautet 482913.", "482913"},
	{"Finnish", "", "Vahvistuskoodisi on 482913. Asiakasnumerosi on 551209.", "482913"},
	{"Polish", "", "Kod pocztowy: 00-950. Kod weryfikacyjny: 4829. Kod rabatowy: 551209.", "4829"},
	{"Russian", "", "Для операции на 15000 руб. введите одноразовый пароль 482913. Карта *4471.", "482913"},
	{"Greek", "", "Ο κωδικός μίας χρήσης για τη συναλλαγή ποσού 1200 EUR είναι 482913.", "482913"},
	{"Turkish", "", "551209 numaralı hesabınız için tek kullanımlık şifreniz 482913 olarak belirlendi.", "482913"},
	{"Arabic", "", "رمز التحقق هو ٤٨٢٩١٣", "482913"},
	{"Persian", "", "کد ورود شما: ۴۸۲۹۱\nشماره پیگیری: ۵۵۱۲۰۹", "48291"},
	{"Hebrew", "", "קוד האימות לחשבון 551209 הוא 482913.", "482913"},
	{"Hindi", "", "खाते 551209 के लिए ओटीपी ४८२९१३ है।", "482913"},
	{"Thai", "", "รหัสยืนยันของคุณคือ 482913 (รหัสอ้างอิง: XKQP)", "482913"},
	{"Vietnamese", "", "Mã xác thực là 482913. Mã đơn hàng: 551209.", "482913"},
	{"Indonesian", "", "Gunakan 482913 untuk verifikasi akun. No. pelanggan 551209.", "482913"},
	{"Chinese", "", "尾号8812的手机验证码482913,5分钟内有效。", "482913"},
	{"Japanese", "", "■認証番号\n━━━━\n４８２９１３\n━━━━\n会員番号：551209", "482913"},
	{"Czech", "Přihlášení", "Platnost kódu je 5 minut.\n\n482913", "482913"},
	{"Georgian", "", "ერთჯერადი კოდი: 4829. შეკვეთის კოდი: 551209.", "4829"},
	{"Basque", "", "Sartu kode hau saioa hasteko: 482913", "482913"},
	{"Tamil", "", "சரிபார்ப்புக் குறியீடு: 482913", "482913"},
	{"Korean", "", "회원번호 551209 님의 인증번호는 482913입니다.", "482913"},

	{"year", "", "Your code expired in March 2026.\n\n© 2026", ""},
	{"price", "", "The code costs $4829 or 1299,00 €.", ""},
	{"date, time and address", "", "Code requested: 2026-03-10 12:41:07 from 203.0.113.77", ""},
	{"URL, port and mail address", "", "Your code: https://example.com/c/482913 on localhost:3000 for 482913@example.com", ""},
	{"phone", "", "We sent a verification code by SMS to 555 0143.", ""},
	{"card ending", "", "The PIN of your card ending in 4471 was changed.", ""},
	{"postal code", "", "Postal code: 482913", ""},
	{"error code", "", "Your payment was declined with code 4829. Sign in to try again.", ""},
	{"promo code", "", "Save 15% today. Sign in and use code 7742KX.", ""},
	{"booking code", "Your trip", "<p>Confirmation code</p><h2>HMX4K2</h2><p>Your flight leaves at noon.</p>", ""},
	{"code of an ordered item", "Your order", "Shirt\nCode: 482913", ""},
	{"near a warning about codes", "", "<p>Zone</p><p>94107</p><p>We never ask for your verification code.</p>", ""},
	{"examples to avoid", "", "Never choose a PIN like 1234 or 0000.", ""},
	{"meeting passcode", "", "Meeting ID: 881 2345 6789\nPasscode: 482913", ""},
	{"large order number", "Your order", "<p>Thank you!</p><h1>482913</h1>", ""},
	{"field with another name", "", "<p>You no longer need a sign-in code.</p><table><tr><td>Event<td>482913</table>", ""},
	{"row named otherwise, below a label", "", "<table><tr><td>Method<td>Login code<tr><td>Port<td>8443</table>", ""},
	{"shouted word", "", "<p>Use the code in your app to sign in.</p><h2>NOTICE</h2>", ""},
	{"rating scale", "", `<p>Was it easy to enter the code?</p><a href="app:1">1</a> <a href="app:2">2</a> <a href="app:3">3</a> <a href="app:4">4</a>`, ""},
	{"backup codes", "Your recovery codes", "Keep these codes:\n\n1. 4829-1377\n2. 5512-0934\n3. 7712-0345", ""},
	{"expired", "", "Sorry, login code 482913 expired.", ""},
	{"money off", "", "<p>Your code</p><h1>7742KX</h1><p>It takes $15 off.</p>", ""},
	{"card approval", "Receipt", "Auth code: 482913", ""},
	{"only hidden", "", `<p style="display:none">Your code is 482913</p><p>Hello</p>`, ""},
	{"endless digits", "", "Your code is " + strings.Repeat("7", 5000), ""},
}

func TestCode(t *testing.T) {
	for _, tt := range codeTests {
		t.Run(tt.name, func(t *testing.T) {
			if got := mailOf(tt.subject, tt.body).Code(CodeHint{}); got != tt.want {
				t.Errorf("Code() = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestCodeWithHint(t *testing.T) {
	const two = "Your verification code is 482-913. Your PIN is 7306."
	tests := []struct {
		name, body    string
		length        int
		pattern, want string
	}{
		{"length picks the second", two, 4, "", "7306"},
		{"length without the separator", two, 6, "", "482-913"},
		{"length with the separator", two, 7, "", "482-913"},
		{"no such length", two, 8, "", ""},
		{"length makes no order number a code", "Order 482913 has shipped.", 6, "", ""},
		{"pattern picks a ranked code first", "Order 1111. " + two, 0, `\d{4}`, "7306"},
		{"pattern without the separator", two, 0, `\d{6}`, "482913"},
		{"shorter alternative first", "Order 1111. Your code is 482913.", 0, `\d{4}|\d{6}`, "482913"},
		{"odd format", "Quote zx_81.q at the desk.", 0, `[a-z]{2}_\d+\.q`, "zx_81.q"},
		{"odd format, anchored", "Quote zx_81 at the desk.", 0, `^[a-z]{2}_\d+$`, "zx_81"},
		{"group", "<p>Locker <b>17</b></p>", 0, `Locker (\d+)`, "17"},
		{"not part of a longer number or URL", "Order 48291377 https://example.com/482913", 0, `\d{6}`, ""},
		{"not in hidden text", "<p hidden>482913</p>", 0, `\d{6}`, ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			hint := CodeHint{Length: tt.length}
			if tt.pattern != "" {
				hint.Pattern = regexp.MustCompile(tt.pattern)
			}
			if got := mailOf("", tt.body).Code(hint); got != tt.want {
				t.Errorf("Code() = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestCodesAreRankedWithoutRepeats(t *testing.T) {
	const body = "Your PIN is 7306. Your verification code is 482913."
	got := New("482913 is your code", body+" Your app code is 5512.", "<p>"+body+"</p>").Codes()
	if want := []string{"482913", "7306", "5512"}; !slices.Equal(got, want) {
		t.Errorf("Codes() = %q, want %q", got, want)
	}
}

func TestCodesAreSoughtAtBothEndsOfAHugeBody(t *testing.T) {
	filler := strings.Repeat("a line of some pasted log\n", maxScannedBytes/20)
	code := func(digits string) string { return "\nYour verification code is " + digits + ".\n\n" }
	got := New("Report", code("482913")+filler+code("715264")+filler+code("930172"), "").Codes()
	if slices.Sort(got); !slices.Equal(got, []string{"482913", "930172"}) {
		t.Errorf("got %q", got)
	}
}
