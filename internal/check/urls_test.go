package check

import (
	"strings"
	"testing"
)

func TestLinkTargets(t *testing.T) {
	for want, hrefs := range map[string][]string{
		"error broken_link": {
			"", " ", "/page", "page.html", "?a=1", "#/page", "www.example.com/page", "localhost:3000/page", "app.example.com:8443/page",
			"https//example.com", "https:/example.com", "http://", "https:///page", "http://:3000/page", "https://exa mple.com/", "https://example..com/",
			"https://example.com:80a/", "https://example.com:99999/", "https://https://example.com/", "https://example.comhttps://example.com/",
			"htps://example.com/", "javascript:void(0)", "file:///tmp/a", "mailto:", "https://example.com/?a=1&amp;amp;b=2", "https://example.com/page?token=",
		},
		"warning broken_link": {"#", "//example.com/page"},
		"error unrendered_template": {
			"{{url}}", "{{ .URL }}", "%7B%7Burl%7D%7D", "https://example.com/%7B%7B%20token%20%7D%7D", "https://example.com/?t=%257B%257Bt%257D%257D",
			"https://{{host}}/a", "{% url 'home' %}", "<%= url %>", "%3C%25=%20url%20%25%3E", "${base}/a", "https://example.com/$%7Bid%7D", "*|UNSUB|*", "*%7CUNSUB%7C*",
			"%unsubscribe_url%", "%LINK%", "https://example.com/a/%s", "https://example.com/a?t=%s&b=1", "https://example.com/{id}/a", "https://example.com/a/:token",
			"@Model.Url", "$url", "https://example.com/?t=$resetToken", "{0}", "mailto:{{email}}",
		},
		"error placeholder_value": {
			"https://example.com/a/undefined", "https://example.com/a?t=undefined&b=1", "https://undefined/a", "http://undefined:3000/", "https://example.com/null/a",
			"https://example.com/a?token=null", "https://example.com/a?token=None", "https://example.com/a/NaN", "https://example.com/?u=[object%20Object]",
			"https://example.com/?u=%5Bobject+Object%5D", "https://example.com/?u=%3cno%20value%3e", "#ZgotmplZ",
		},
		"": {
			"https://example.com", "HTTPS://EXAMPLE.COM/A", " https://example.com/a\tb ", "http://localhost:3000/a", "http://web_1:8080", "http://[::1]:3000/", "http://127.0.0.1/",
			"https://bücher.example/ü", "https://example.com/100%", "https://example.com/a b", "https://example.com/?a=1&amp;b=2&c=", "https://reader:pw@example.com/",
			"mailto:help@example.com?subject=Hi%20there", "mailto:?subject=Look", "tel:+15550100", "sms:12345", "shop://open/a", "com.example.app:/callback", "#top",
			"https://example.com/null-safety", "https://example.com/%D0%B4%d0%b4%EF%BB%BF", "https://example.com/wiki/Help:Contents", "https://example.com/@reader",
			"https://example.com/?q=%7B%22a%22:%7B%22b%22:null%7D%7D", "https://example.com/?a[]=1&b[c]=2", "https://example.com/?id={1F0E-44AB}",
		},
	} {
		for _, href := range hrefs {
			t.Run(href, func(t *testing.T) {
				findings := run(soundHeader + "Content-Type: text/html; charset=utf-8\n\n<p>News\n<a href=\"" + href + "\">More</a>")
				if want == "" {
					expect(t, findings, "warning no_text_part text")
				} else {
					expect(t, findings, "warning no_text_part text", want+" HTML line 2")
				}
			})
		}
	}
}

func TestLinksInText(t *testing.T) {
	for text, want := range map[string]string{
		"See https://example.com/a/undefined.":                        "error placeholder_value",
		"See https://example.com/a?token={{ token }}":                 "error unrendered_template",
		"See https://{{ host }}/a":                                    "error unrendered_template",
		"See https://example.com/%7B%7Bid%7D%7D":                      "error unrendered_template",
		"See https://example.com/a/{token}":                           "error unrendered_template",
		"See https://example.com/a?token=<%= token %>":                "error unrendered_template",
		"See https://example.com/a?token=<no value>":                  "error placeholder_value",
		"See undefined/a?b=1":                                         "error placeholder_value",
		"See https://example.com/a?b=1&amp;c=2":                       "error broken_link",
		"See https://example.com/a?token=":                            "error broken_link",
		"See http:///a/b":                                             "error broken_link",
		"See ://example.com/a":                                        "error broken_link",
		"Confirm your address: /confirm?token=Zx81kQp2":               "error broken_link",
		"The log is at: /var/log/shop.log":                            "",
		"Links start with https:// or http://.":                       "",
		"See <https://example.com/a?b=c2hvcA==>":                      "",
		"See **https://example.com**, or [a](https://example.com/a).": "",
	} {
		t.Run(text, func(t *testing.T) {
			if want == "" {
				expect(t, run(withText(text)))
			} else {
				expect(t, run(withText("News\n"+text)), want+" text line 2")
			}
		})
	}
}

func TestAnchorsAndImages(t *testing.T) {
	const opaque = "u001.Zx81kQp2Lm9Rt4Vw7Yb3"
	for html, want := range map[string]string{
		`<a class="button">Verify your address</a>`:                           "error broken_link",
		`<a href="#">Reset password</a>`:                                      "error broken_link",
		`<!--[if mso]><v:roundrect href="{{url}}"></v:roundrect><![endif]-->`: "error unrendered_template",
		`<a name="top"></a><a style="color:#000">12 High Street</a>`:          "",
		`<a href="#" style="color:#000">reader@example.com</a>`:               "",
		`<base href="https://example.com/"><a href="/page">More</a>`:          "",

		`<a href="https://example.net/">https://example.com/</a>`:                              "warning link_mismatch",
		`<a href="http://localhost:3000/a">https://app.example.com/a</a>`:                      "warning link_mismatch",
		`<a href="https://staging.example.com/a"><b>https://app.example.com/a</b></a>`:         "warning link_mismatch",
		`<a href="https://example.net/">www.example.com</a>`:                                   "warning link_mismatch",
		`<a href="https://www.example.com/?utm_source=a">https://example.com</a>`:              "",
		`<a href="https://app.example.com/">example.com</a>`:                                   "",
		`<a href="https://example.com/a">Node.js</a><a href="https://example.com/b">a.zip</a>`: "",
		`<a href="https://url1.example.net/ls/click?upn=` + opaque + `">example.com</a>`:       "",
		`<a href="https://email.example.net/c/` + opaque + `">https://example.com</a>`:         "",
		`<a href="https://r.example.net/?u=https%3A%2F%2Fexample.com">example.com</a>`:         "",

		`<img src="cid:logo" alt="Shop">`:                                      "error missing_cid",
		`<table><tr><td style="background:url('cid:sky')">`:                    "error missing_cid",
		`<table background="cid:sky">`:                                         "error missing_cid",
		`<img src="/logo.png" alt="Shop">`:                                     "error broken_link",
		`<img alt="Shop">`:                                                     "warning broken_link",
		`<img src="https://example.com/a.png">`:                                "info missing_alt",
		`<a href="https://example.com/"><img src="https://example.com/a"></a>`: "warning missing_alt",
		`<img src="https://example.com/a.png" alt="">`:                         "",
		`<img src="https://example.com/open.gif" width="1" height="1">`:        "",
		`<img src="data:image/png;base64,null/None" alt="Shop">`:               "",
	} {
		t.Run(html, func(t *testing.T) {
			if want == "" {
				expect(t, run(withHTML(html)))
			} else {
				expect(t, run(withHTML(html)), want+" HTML line 1")
			}
		})
	}
}

func TestAnImageThatIsInTheMailIsFound(t *testing.T) {
	mail := soundHeader + "Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n" +
		`<img alt="" src="CID:logo%40example.com"><img alt="" src="sky.png">` +
		"\n--b\nContent-Type: image/png\nContent-ID: <logo@example.com>\n\nx\n--b\nContent-Type: image/png\nContent-Location: sky.png\n\nx\n--b--\n"
	expect(t, run(mail), "warning no_text_part text")
}

func TestBodiesThatDiffer(t *testing.T) {
	const link, other = "https://example.com/verify?token=Zx81kQp2Lm9Rt4Vw", "https://example.com/verify?token=Ab12cDe3Fg4Hi5Jk"
	button := func(href string) string { return `<a href="` + href + `">Verify your address</a>` }
	for name, tt := range map[string]struct{ text, html, want string }{
		"other codes":         {"Your code is 481516", "Your code is <b>902741</b>", "error"},
		"no code in the text": {"Open this in HTML.", "Your code is <b>902741</b>", "warning"},
		"other tokens":        {"Verify: " + link, button(other), "error"},
		"other hosts":         {"Verify: " + strings.Replace(link, "example.com", "localhost:3000", 1), button(link), "error"},
		"no link in the text": {"Verify your address", button(link), "warning"},
		"a grouped code":      {"Your code is 481516", "Your code is <b>481 516</b>", ""},
		"tracking parameters": {"Verify: " + link + "&to=a@example.com&utm_medium=text", button(link + "&amp;utm_medium=html&amp;to=a%40example.com"), ""},
		"a click tracker":     {"Verify: " + link, button("https://click.example.net/ls/click?upn=Qw12eRt3Yu4Io5Pa"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			if findings := run(compose("Sign in", tt.text, tt.html)); tt.want == "" {
				expect(t, findings)
			} else {
				expect(t, findings, tt.want+" bodies_differ text and HTML")
			}
		})
	}
}

func TestGmailClipping(t *testing.T) {
	line := "<p>" + strings.Repeat("a", 91) + "</p>\n" // 100 bytes with CRLF
	expect(t, run(withHTML(strings.Repeat(line, 1000))))
	expect(t, run(withHTML(strings.Repeat(line, 1100))), "warning gmail_clipping HTML line 1021")
}
