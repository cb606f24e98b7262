package extract

import (
	"regexp"
	"slices"
	"testing"
)

const (
	actionURL = "https://app.example.com/t/Zk3n2Kd9a8sD7f6Qw"
	otherURL  = "https://app.example.com/t/9fK2mQ81xLp0aZ4b"
	tracked   = "https://click.example.com/c/aB3dE5fG7hJ9kL"
	footer    = `<p>© 2026 <a href="https://example.com/privacy">Privacy</a> · <a href="https://example.com:8443/u/7hJ9kL1mN3pQ5">Unsubscribe</a></p>`
)

func link(url, words string) string { return `<a href="` + url + `">` + words + `</a>` }

func button(url, words string) string {
	return `<table><tr><td bgcolor="#3366ff"><a href="` + url + `" style="padding:12px">` + words + `</a></td></tr></table>`
}

var linkTests = []struct{ name, body, want string }{
	{"button", link("https://example.com", `<img alt="Example">`) + button(actionURL, "Let's go") + footer, actionURL},
	{"plain word among menu links", link("https://example.com/login", "Log in") + " | " + link("https://example.com/new", "Sign up") +
		"<p>To choose a new password, click " + link(actionURL, "here") + ".</p>", actionURL},
	{"all tracked", link(tracked+"1", "Im Browser ansehen") + "<p>" + link(tracked+"2", "Passwort zurücksetzen") + "</p>" + link(tracked+"3", "Hilfe"), tracked + "2"},
	{"picture button", link(tracked+"1", `<img alt="Example">`) + link(tracked+"2", `<img alt="Confirm my address">`), tracked + "2"},
	{"plain answers side by side", "<p>You are invited to " + link("https://example.com/teams/blue", "Blue") + ".</p>" +
		link("https://example.com/i/17/no", "Decline") + " " + link("https://example.com/i/17", "Accept"), "https://example.com/i/17"},
	{"decline first", button(otherURL, "Decline") + button(actionURL, "Accept"), actionURL},
	{"not you first", "<p>Not you? " + link(otherURL, "Reset your password") + ".</p><p>" + link(actionURL, "Continue") + "</p>", actionURL},
	{"after advice to ignore", "If you did not ask for this, ignore it; otherwise open:\r\n" + actionURL, actionURL},
	{"hidden rival", `<div hidden>` + button(otherURL, "Confirm") + `</div>` + link(actionURL, "Confirm"), actionURL},
	{"app scheme", button("app://auth?token=abc", "Open the app") + link("https://apps.example.com/1", "App Store"), "app://auth?token=abc"},
	{"action on a help host", "Open https://support.example.com/verify/Zk3n2Kd9a8sD7f6Qw", "https://support.example.com/verify/Zk3n2Kd9a8sD7f6Qw"},
	{"text with a logo and help", "Example ( https://example.com )\n\nOpen this in your browser:\n" + actionURL + "\n\nHelp: https://example.com/a/1", actionURL},
	{"nothing but a URL", "http://localhost:3000/x", "http://localhost:3000/x"},
	{"unknown language", "<p>" + link(actionURL, "Thibitisha") + "</p><p>" + link("https://example.com/msaada", "Msaada") + "</p>", actionURL},
	{"URL that the HTML does not link", "<p>Copy this: " + actionURL + "</p>" + footer, actionURL},
	{"picture without words", "<p>Press the button to verify.</p><p>" + link(tracked+"1", "<img>") + "</p>" + footer, tracked + "1"},
	{"button drawn on its cell", link(tracked+"1", "Plans") + `<table><tr><td style="background:red;border-radius:4px">` + link(tracked+"2", "Onwards"), tracked + "2"},
	{"button by its cell's class", link(tracked+"1", "Plans") + `<table><tr><td class="btn"><p>` + link(tracked+"2", "Onwards"), tracked + "2"},
	{"Outlook's twin of a button", `<!--[if mso]><v:roundrect href="` + otherURL + `">Confirm</v:roundrect><![endif]-->` + link(actionURL, "Confirm"), actionURL},
	{"tracked URL on its own line", "Nearly there.\n\n" + tracked, tracked},
	{"after a stranger's link", "If this wasn't you, go to " + otherURL + " at once.\nReset: " + tracked, tracked},
	{"underlined in text", "Open _" + actionURL + "_ now.", actionURL},
	{"only a footer", link("https://example.com/?utm_source=mail", "Example") + link("mailto:help@example.com", "Write") + footer, ""},
	{"the site's address beside a password", "You asked to reset your password for Acme (<https://example.com/wiki/Start>).\n\nTemporary password: vt7tm6fiq0", ""},
	{"an action in brackets beside a code", "Your code is 482913.\n\nOpen the app ( https://example.com/app )", "https://example.com/app"},
	{"only a way to revoke", button(otherURL, "Revoke"), ""},
	{"only for a stranger", "If you did not request this, act now. Visit https://example.com/settings/security", ""},
	{"only unsubscribe in text", "Unsubscribe: " + otherURL, ""},
}

func TestLink(t *testing.T) {
	for _, tt := range linkTests {
		t.Run(tt.name, func(t *testing.T) {
			if got := mailOf("", tt.body).Link(LinkHint{}); got != tt.want {
				t.Errorf("Link() = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestLinkFollowsTheSubject(t *testing.T) {
	const action, other = tracked + "1", tracked + "2"
	tests := []struct{ name, subject, body, want string }{
		{"plain words beat a rival button", "Confirm your email", button(other, "Start exploring") + "<p>To confirm, click " + link(action, "here") + ".</p>", action},
		{"password before signing in", "Password reset", link(other, "Sign in") + button(action, "Set a new password"), action},
		{"token before a login page", "Reset", "Sign in: https://example.com/login\n\nFollow this link:\n" + actionURL, actionURL},
		{"a survey is not the action of a code", "Your code", "<p>482913</p>" + button(other, "Take the survey"), ""},
		{"a survey is the action of its own mail", "How did we do?", button(action, "Take the survey"), action},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := mailOf(tt.subject, tt.body).Link(LinkHint{}); got != tt.want {
				t.Errorf("Link() = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestLinkWithHint(t *testing.T) {
	const unsubscribe = "https://example.com:8443/u/7hJ9kL1mN3pQ5"
	m := New("", "Status: https://status.example.com/now", link("https://app.example.com/help", "Help")+button(actionURL, "Bestätigen")+footer)
	tests := []struct {
		name string
		hint LinkHint
		want string
	}{
		{"text ignores case", LinkHint{Text: "BESTÄT"}, actionURL},
		{"unsubscribe on request", LinkHint{Text: "unsubscribe"}, unsubscribe},
		{"label in the text body", LinkHint{Text: "status"}, "https://status.example.com/now"},
		{"URL part", LinkHint{URLIncludes: "/privacy"}, "https://example.com/privacy"},
		{"regex", LinkHint{URLRegex: regexp.MustCompile(`/u/\w+$`)}, unsubscribe},
		{"best on the host", LinkHint{Host: "APP.example.com"}, actionURL},
		{"host with its port", LinkHint{Host: "example.com:8443"}, unsubscribe},
		{"host without its port", LinkHint{Host: "example.com", URLIncludes: "/u/"}, unsubscribe},
		{"default port", LinkHint{Host: "app.example.com:443"}, actionURL},
		{"part of a host", LinkHint{Host: "ample.com"}, ""},
		{"every field must fit", LinkHint{Text: "help", Host: "example.com"}, ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := m.Link(tt.hint); got != tt.want {
				t.Errorf("Link() = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestLinks(t *testing.T) {
	const a, b = "https://example.com/a", "https://example.com/b"
	tests := []struct {
		name, text, html string
		want             []Link
	}{
		{"none", "Note: at 10:30", "", []Link{}},
		{"both bodies, no repeats", "Two: " + b + "\nOne: " + a, link(a, "<img>") + link(a, "A <b>1</b>"), []Link{{a, "A 1"}, {b, "Two"}}},
		{"attribute entities", "", link(a+"?x=1&amp;y=2&copy=3", "A"), []Link{{a + "?x=1&y=2&copy=3", "A"}}},
		{"white space", "", link("\n https://exam\tple.com/\na b ", "A"), []Link{{a + "%20b", "A"}}},
		{"base", "", link("../a", "A") + `<base href="https://example.com/x/y">`, []Link{{a, "A"}}},
		{"unclosed anchor", "", `<a href="` + a + `">A<a href="` + b + `">B`, []Link{{a, "A"}, {b, "B"}}},
		{"cannot be opened", "file:///etc/x http://", link("/a", "A") + link("#b", "B") + link(" Java\nScript:x()", "C") + link("data:text/html,x", "D") + link("vbscript:x", "E"), []Link{}},
		{"brackets", "See [A](" + a + "_(1)) or <" + b + ">.", "", []Link{{a + "_(1)", "A"}, {b, "or"}}},
		{"trailing punctuation", "Done. Open " + a + "?!", "", []Link{{a, "Open"}}},
		{"no space before", "Open it.https://example.com/a", "", []Link{{a, "Open it"}}},
		{"unescaped bar", a + "?user=db|17", "", []Link{{a + "?user=db|17", ""}}},
		{"written in HTML", "", "<p>" + b + " " + link(a, "https://example.com/c") + "</p>", []Link{{b, b}, {a, "https://example.com/c"}}},
		{"CJK", "点击" + a + "，或" + b + "をクリック", "", []Link{{a, "点击"}, {b, "或"}}},
		{"app and mail schemes", "my-app://go?x=1\nmailto:help@example.com", "", []Link{{"my-app://go?x=1", ""}, {"mailto:help@example.com", ""}}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := New("", tt.text, tt.html).Links(); got == nil || !slices.Equal(got, tt.want) {
				t.Errorf("Links() = %q, want %q", got, tt.want)
			}
		})
	}
}
