package verdict

import "testing"

func TestResemblance(t *testing.T) {
	tests := []struct {
		want, got string
		alike     bool
	}{
		{"reader@example.com", "reader@example.org", true},
		{"reader@example.com", "reader@exmaple.com", true},
		{"reader+a@example.com", "reader@example.com", true},
		{"reader@example.com", "raeder@example.com", true},
		{"reader@example.com", "readr@example.com", true},
		{"the.reader@example.com", "thereader@example.com", true},
		{"reader1@example.com", "reader2@example.com", false},
		{"reader1@example.com", "reader12@example.com", false},
		{"reader+a@example.com", "reader+b@example.com", false},
		{"reader@example.com", "reader+b@example.com", false},
		{"reader@example.com", "buyer@example.com", false},
		{"worker-a@example.com", "worker-b@example.com", false},
		{"a@example.com", "b@example.com", false},
	}
	for _, tt := range tests {
		if how := resemblance(tt.want, tt.got); (how != "") != tt.alike {
			t.Errorf("resemblance(%s, %s) = %q", tt.want, tt.got, how)
		}
	}
}

func TestRedactor(t *testing.T) {
	redactor := NewRedactor([]string{"WXYZQR", ""})
	for text, want := range map[string]string{
		"482913 is your code":                  "*** is your code",
		"Code: 482 913, or G-48-29":            "Code: ***, or ***",
		"Your code is wxy zqr":                 "Your code is ***",
		"验证码４８２９１３":                            "验证码***",
		"Open https://example.com/v?t=abc now": "Open *** now",
		"Use 482–913 or 482·913":               "Use *** or ***",
		"Use ABC 123 or XK7 PQ2":               "Use *** or ***",
		"QWRTZP is your verification code":     "*** is your verification code",
		"Open myapp:verify?t=abc now":          "Open *** now",
		"Open localhost:3000/verify/abc":       "Open ***",
		"Re: NEW PLAN for [run:ci]":            "Re: NEW PLAN for [run:ci]",
		"Open example.com/verify/abc":          "Open ***",
		"Hello reader@example.com, step 2":     "Hello r***@example.com, step 2",
		`For "front desk"@example.com`:         `For "***@example.com`,
	} {
		if got := redactor.Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
	got := redactor.Explanation(`It came 1500 ms early for reader@example.com, with only "482913", "[Sign in](myapp:abc)".`)
	if want := `It came 1500 ms early for r***@example.com, with only "***", "***".`; got != want {
		t.Errorf("Explanation = %q, want %q", got, want)
	}
}
