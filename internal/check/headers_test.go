package check

import (
	"strings"
	"testing"
)

func TestHeaders(t *testing.T) {
	const list, post = "List-Unsubscribe: <https://example.com/u/1>\n", "List-Unsubscribe-Post: List-Unsubscribe=One-Click\n"
	for _, tt := range []struct{ drop, add, want string }{
		{"From", "", "error bad_from From header"},
		{"From", "From: Shop\n", "error bad_from From header"},
		{"From", "From: Shop <shop@>\n", "error bad_from From header"},
		{"", "From: other@example.com\n", "error bad_from From header"},
		{"From", "From: =?utf-8?q?Caf=C3=A9?= <root@localhost>\n", ""},
		{"Date", "", "warning bad_date Date header"},
		{"Date", "Date: 2027-01-02T10:00:00Z\n", "warning bad_date Date header"},
		{"Date", "Date: 2 Jan 2027 10:00 GMT\n", ""},
		{"Date", "Date: Sat,  2 Jan 2027 10:00:00 +0100 (CET)\n", ""},
		{"Message-ID", "", "warning bad_message_id Message-ID header"},
		{"Message-ID", "Message-ID: 1@example.com\n", "warning bad_message_id Message-ID header"},
		{"Message-ID", "Message-ID: <1>\n", "warning bad_message_id Message-ID header"},
		{"Message-ID", "Message-Id:\n <1@[127.0.0.1]> (added)\n", ""},
		{"", "Bcc: audit@example.com\n", "error bcc_leak Bcc header"},
		{"", "Bcc:\n", ""},
		{"", list + post, ""},
		{"", "List-Unsubscribe: <mailto:u@example.com>,\n <http://localhost:3000/u/1>\n" + post, ""},
		{"", "List-Unsubscribe: <http://127.0.0.1:3000/u/1>\n" + post, ""},
		{"", list, "warning bad_unsubscribe List-Unsubscribe-Post header"},
		{"", list + "List-Unsubscribe-Post: One-Click\n", "warning bad_unsubscribe List-Unsubscribe-Post header"},
		{"", post, "warning bad_unsubscribe List-Unsubscribe header"},
		{"", "List-Unsubscribe: https://example.com/u/1\n" + post, "warning bad_unsubscribe List-Unsubscribe header"},
		{"", "List-Unsubscribe: <http://example.com/u/1>\n" + post, "warning bad_unsubscribe List-Unsubscribe header"},
		{"", "List-Unsubscribe: <mailto:u@example.com>\n" + post, "warning bad_unsubscribe List-Unsubscribe header"},
		{"", "List-Unsubscribe: <https://example.com/u/{{id}}>\n" + post, "error unrendered_template List-Unsubscribe header"},
	} {
		t.Run(tt.drop+" "+tt.add, func(t *testing.T) {
			mail := tt.add
			for line := range strings.Lines(withText("News")) {
				if !strings.HasPrefix(line, tt.drop+":") {
					mail += line
				}
			}
			if tt.want == "" {
				expect(t, run(mail))
			} else {
				expect(t, run(mail), tt.want)
			}
		})
	}
}

func TestOnlyBulkMailIsWarnedOfNoUnsubscribeHeader(t *testing.T) {
	mail := withText("Abmelden: https://example.com/u/1")
	expect(t, run(mail), "info bad_unsubscribe List-Unsubscribe header")
	expect(t, run("Precedence: bulk\n"+mail), "warning bad_unsubscribe List-Unsubscribe header")
}

func TestABlindRecipientsOwnCopyIsNoError(t *testing.T) {
	mail := Read(crlf("Bcc: audit@example.com\n" + withText("News")))
	mail.Recipients = []string{"Audit@example.com"}
	expect(t, Run(mail, nil).Findings, "warning bcc_leak Bcc header")
}
