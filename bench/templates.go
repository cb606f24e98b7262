package main

import (
	"fmt"
	"strings"
)

// commonWord is in the footer of every mail.
const commonWord = "preferences"

// A template is one kind of transactional mail. Each holds a code, so that any mail can serve in a handoff.
type template struct {
	subject, lead, codeLabel, action, path string
}

var templates = [...]template{
	{"Confirm your address for", "Thanks for signing up.", "Your verification code is", "Confirm address", "confirm"},
	{"Reset your password for", "You asked to reset your password.", "Your security code:", "Reset password", "reset"},
	{"Sign in to", "Someone is signing in to your account.", "Enter this one-time code:", "Sign in", "session"},
	{"You are invited to", "A colleague has invited you.", "Your access code is", "Accept invitation", "invite"},
}

const (
	textLayout = `%[1]s

%[2]s %[3]s

%[4]s: %[5]s

%[6]s %[7]s
%[8]s
Email preferences: %[9]s
`
	htmlLayout = `<!doctype html>
<html lang="en"><body style="margin:0;font-family:Arial,sans-serif">
<table role="presentation" width="600" cellpadding="0" cellspacing="0" style="background:#fff;border:1px solid #e5e7eb;border-radius:8px"><tr><td style="padding:24px">
<p>%[1]s</p>
<p>%[2]s <strong style="font-size:24px">%[3]s</strong></p>
<p><a href="%[5]s" style="background:#2563eb;color:#fff">%[4]s</a></p>
<p>%[6]s %[7]s</p>
</td></tr>%[8]s</table>
<a href="%[9]s">Email preferences</a>
</body></html>
`
	textStory = "\n%[1]s\n%[2]s\n%[3]s\n"
	htmlStory = `
<tr><td class="story" align="left" valign="top" style="padding:16px 24px;border-top:1px solid #e5e7eb">
  <table role="presentation" width="100%%" cellpadding="0" cellspacing="0" border="0"><tr>
    <td width="120"><img src="https://cdn.example.org/%[4]s.png" width="104" height="104" alt="" style="display:block;border:0"></td>
    <td style="font-family:Helvetica,Arial,sans-serif;font-size:15px;line-height:22px;color:#374151">
      <h2 style="margin:0 0 8px;font-size:18px;color:#111827">%[1]s</h2>
      <p style="margin:0 0 8px">%[2]s</p>
      <a href="%[3]s" target="_blank" style="color:#2563eb;text-decoration:underline">Read more&nbsp;&rarr;</a>
    </td>
  </tr></table>
</td></tr>`
)

// bodies writes a mail's text and HTML, with this many newsletter stories below the main part.
func (a textWriter) bodies(f facts, stories int) (text, html string) {
	var textStories, htmlStories strings.Builder
	for range stories {
		title, paragraph := a.words(4), a.paragraph()
		link := "https://news.example.org/story/" + token(a.random, base62, 16)
		fmt.Fprintf(&textStories, textStory, title, paragraph, link)
		fmt.Fprintf(&htmlStories, htmlStory, title, paragraph, link, token(a.random, base62, 12))
	}
	t, paragraph := f.template, a.paragraph()
	link := "https://app.example.org/" + t.path + "?token=" + token(a.random, base62, 32)
	footer := "https://app.example.org/u/" + token(a.random, base62, 12)
	render := func(layout, stories string) string {
		return fmt.Sprintf(layout, t.lead, t.codeLabel, f.code, t.action, link, paragraph, f.word, stories, footer)
	}
	return render(textLayout, textStories.String()), render(htmlLayout, htmlStories.String())
}
