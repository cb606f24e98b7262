package extract

import (
	"slices"
	"strings"
	"testing"
)

const uuid = "9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d"

var longestToken = strings.Repeat("Zk3v9QxT", maxSecretLength/8)

var secretTests = []struct{ name, body, want string }{
	{"symbols at both ends", "Password: %Tz8&wq1#\n", "%Tz8&wq1#"},
	{"padding", "Your reset code is:\n\nq8Rt5Yb1Lm2x+w==\n", "q8Rt5Yb1Lm2x+w=="},
	{"longest", "Token: " + longestToken, longestToken},
	{"full stop of the sentence", "Your temporary password is r9;Tq&2Lx!. Change it.", "r9;Tq&2Lx!"},
	{"full stop inside the sentence", "Use the password r9Tq&2Lx. to sign in.", "r9Tq&2Lx."},
	{"span before a comma", "<p>Your password is <span>Rk48m#Tq</span>, for a day.</p>", "Rk48m#Tq"},
	{"quoted", `We set your password to "Tr0ub4dor&3".`, "Tr0ub4dor&3"},
	{"in a remark", "Sign in (your password is Rk48mzTq).", "Rk48mzTq"},
	{"label after it", "x9$Lk2#pQ is your temporary password.", "x9$Lk2#pQ"},
	{"label glued to it", "API_TOKEN=pat_16C7e42F292c69", "pat_16C7e42F292c69"},
	{"user name in the label", "The temporary password for kim99 is k#8Lq-2z and expires today.", "k#8Lq-2z"},
	{"passphrase with spaces", "<p>Your passphrase is <code>brown otter bakes pie</code></p>", "brown otter bakes pie"},
	{"letters beyond ASCII", "Lösenord: Åk7!pö92x", "Åk7!pö92x"},
	{"no spaces around it", "您的临时密码是Qw8#zL2$，请尽快修改。", "Qw8#zL2$"},
	{"set apart below its label", "<p>Your sign-in code is below.</p><p>Keep it safe.</p><h2>" + uuid + "</h2>", uuid},
	{"code before an ID", "<p>Your code is <b>482913</b>.</p><p>Do not share this code.</p><p>" + uuid + "</p>", "482913"},
	{"code before an exclamation mark", "Your code is AB12CD!", "AB12CD"},
	{"code after an equals sign", "PIN=5521", "5521"},
	{"code glued to a word", "Enter this code:903311Thanks for joining", "903311"},
	{"code glued to a sentence", "Your code is 771204.It expires soon.", "771204"},
	{"code after a remark", "Your login code (request 8812-A) is 660142.", "660142"},
	{"code for an order", "The code for order 5520117 is 7730.", "7730"},
	{"lower-case letters", "Verification code: mivoka", "mivoka"},
	{"spaced lower-case characters", "Votre code : 4 f 8 z 1 k", "4f8z1k"},

	{"too long", "Token: " + longestToken + "a", ""},
	{"password or exclamation", "Your temporary password is Rk48mzTq!", ""},
	{"password or comma", "Your temporary password is Rk48+m#Tq, valid for a day.", ""},
	{"password or stars", "Temporary password: *Rk48mzTq*", ""},
	{"password or brackets", "Your password is (Rk48mzTq) until noon.", ""},
	{"endless", "Token: " + strings.Repeat("a!B3", 1000), ""},
	{"wrapped", "Your reset token:\n\n" + longestToken[:72] + "\nq8Rt5Yb1==\n", ""},
	{"undefined", "<p>Your verification code is:</p><h1>undefined</h1>", ""},
	{"null", "<p>Your verification code:</p><h2>NULL</h2>", ""},
	{"left out", "Your verification code is:\n\n\nThanks,\nThe team", ""},
	{"placeholder", "<p>Your code is <b>{{ code }}</b></p>", ""},
	{"variable", "Temporary password: $tempPassword", ""},
	{"masked", "Password: ab12********", ""},
	{"bold word", "<p>Your one-time password is <b>personal</b>.</p>", ""},
	{"greeting", "<h1>Hello!</h1><p>Use the button to reset your password.</p>", ""},
	{"words for a password", "Password: the one you chose", ""},
	{"user name", "Password changed for user: kim_99", ""},
	{"ID of a token", "Token ID: " + uuid, ""},
	{"discount", "Use code SAVE20_NOW! at checkout for 20% off.", ""},
}

func TestSecret(t *testing.T) {
	for _, tt := range secretTests {
		t.Run(tt.name, func(t *testing.T) {
			if got := mailOf("", tt.body).Code(CodeHint{}); got != tt.want {
				t.Errorf("Code() = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestCodesOfASubject(t *testing.T) {
	for subject, want := range map[string][]string{
		"Your temporary password is apple-river-stone": {"apple-river-stone"},
		"Your API key: ak_9fK2xLq7Tz":                  {"ak_9fK2xLq7Tz"},
		"Re: Your code is 482913":                      {"482913"},
		"[acme/web] Login code 5521 is refused (#77)":  {},
	} {
		if got := New(subject, "", "").Codes(); !slices.Equal(got, want) {
			t.Errorf("Codes() = %q for %q, want %q", got, subject, want)
		}
	}
}

func TestSecretsHasOneWhoseEndIsUnclear(t *testing.T) {
	m := New("Your temporary password is Rk48mzTq!", "", "")
	if codes, secrets := m.Codes(), m.Secrets(); len(codes) != 0 || !slices.Equal(secrets, []string{"Rk48mzTq"}) {
		t.Errorf("Codes() = %q and Secrets() = %q", codes, secrets)
	}
}
