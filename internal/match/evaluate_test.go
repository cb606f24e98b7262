package match

import (
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/body"
	"github.com/catcher-mail/catcher/internal/message"
)

// loaded returns a mail with every part loaded.
func loaded(raw string) *Mail {
	b := body.Parse([]byte(raw))
	p := b.Parsed
	summary := &message.Summary{Subject: p.Subject, From: p.From, To: p.To, Cc: p.Cc, Envelope: p.Envelope(""), Preview: b.Preview()}
	return &Mail{Summary: summary, SearchText: SearchText(summary, b), Head: &p.Head, Body: b}
}

func termOf(t *testing.T, spec Spec) Term {
	t.Helper()
	filter, err := spec.Filter()
	if err != nil {
		t.Fatal(err)
	}
	return And(filter.Terms...)
}

const invoice = "From: Billing <billing@example.com>\r\nTo: Zoë <reader@example.com>\r\nSubject: Your  Résumé invoice\r\n" +
	"X-Kind: Receipt\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n" +
	"--b\r\n\r\nYour code is 482913.\r\n" +
	"--b\r\nContent-Type: application/pdf; name=invoice.pdf\r\n\r\n%PDF\r\n--b--\r\n"

func TestFilterFields(t *testing.T) {
	m := loaded(invoice)
	for spec, whyNot := range map[Spec]string{
		{To: "READER@example.com"}:      "",
		{To: "*@example.com"}:           "",
		{To: "eader@example.com"}:       "it went to reader@example.com, not to eader@example.com",
		{From: "billing"}:               "",
		{Subject: "your résumé"}:        "",
		{Subject: "resume"}:             `its subject "Your  Résumé invoice" does not include "resume"`,
		{Q: "subject:resume"}:           "",
		{SubjectRegex: "^your.*voice$"}: "",
		{Header: "x-kind: receipt"}:     "",
		{Header: "X-Kind: bill"}:        `its X-Kind header is "Receipt", and "X-Kind: bill" was wanted`,
		{Attachment: ".PDF"}:            "",
		{Attachment: ".csv"}:            `its attachment "invoice.pdf" does not include ".csv"`,
		{BodyIncludes: "code is"}:       "",
		{BodyIncludes: "invoice"}:       `its body does not include "invoice" (bodyIncludes)`,
		{Q: "has:code"}:                 "",
		{Q: "has:link"}:                 "it has no link",
		{Q: "zoe OR nobody"}:            "",
		{Q: "-zoe"}:                     `it does not fit the search not q "zoe"`,
	} {
		term := termOf(t, spec).Required()[0]
		got := ""
		if answer, _ := term.Evaluate(m); answer != Yes {
			got = term.WhyNot(m).String()
		}
		if got != whyNot {
			t.Errorf("%+v: %q, want %q", spec, got, whyNot)
		}
	}
}

func TestEvaluateAsksForTheCheapestMissingPart(t *testing.T) {
	whole := loaded(invoice)
	indexed := whole.Summary
	unindexed := new(*indexed)
	unindexed.Preview = nil
	for _, tt := range []struct {
		spec    Spec
		mail    Mail
		answer  Answer
		missing Part
	}{
		{Spec{Subject: "other", BodyIncludes: "code"}, Mail{Summary: unindexed}, No, 0},
		{Spec{Q: "subject:invoice OR code"}, Mail{Summary: unindexed}, Yes, 0},
		{Spec{BodyIncludes: "code", Header: "X-Kind"}, Mail{Summary: unindexed}, Maybe, PartHead},
		{Spec{BodyIncludes: "code"}, Mail{Summary: unindexed}, Maybe, PartBody},
		{Spec{BodyIncludes: "code"}, Mail{Summary: indexed}, Maybe, PartSearchText},
		{Spec{BodyIncludes: "code"}, Mail{Summary: indexed, SearchText: whole.SearchText}, Maybe, PartBody},
		{Spec{BodyIncludes: "absent"}, Mail{Summary: indexed, SearchText: whole.SearchText}, No, 0},
		{Spec{Q: "-has:code"}, Mail{Summary: unindexed}, Maybe, PartPreview},
		{Spec{Subject: "invoice"}, Mail{SearchText: whole.SearchText}, Maybe, PartSummary},
	} {
		if answer, missing := termOf(t, tt.spec).Evaluate(&tt.mail); answer != tt.answer || missing != tt.missing {
			t.Errorf("%+v: answer %d and part %d, want %d and %d", tt.spec, answer, missing, tt.answer, tt.missing)
		}
	}
}

func TestAboutReadsPastAStubTextBody(t *testing.T) {
	m := loaded("Content-Type: multipart/alternative; boundary=b\r\n\r\n" +
		"--b\r\nContent-Type: text/plain\r\n\r\nThis mail needs HTML.\r\n" +
		"--b\r\nContent-Type: text/html\r\n\r\n<p>Reset your password</p>\r\n--b--\r\n")
	for description, want := range map[string]Answer{"password reset email": Yes, "the invoice": No} {
		if got, _ := termOf(t, Spec{About: description}).Evaluate(m); got != want {
			t.Errorf("about %q = %v, want %v", description, got, want)
		}
	}
}

func TestCriteriaClaimOnlyTheCopiesThatTheyName(t *testing.T) {
	mail := &message.Summary{
		Envelope: message.Envelope{To: []string{"A@example.com", "b@example.com", "c@example.org"}},
		Claims:   []message.Claim{{Recipient: "b@example.com", ID: "held"}},
	}
	for to, want := range map[string]string{"a@example.com": "", "*@example.org": "", "*@example.com": "held", "": "held"} {
		criteria := Criteria{Terms: termOf(t, Spec{To: to}).Required()}
		if got := criteria.ClaimedBy(mail); got != want {
			t.Errorf("for %q the mail is claimed by %q, want %q", to, got, want)
		}
	}
}

func TestAnAddressWithNoDotInItsDomainIsWhole(t *testing.T) {
	for _, tt := range []struct {
		search, to string
		want       Answer
	}{
		{"to:root@localhost", "Root@localhost", Yes},
		{"to:root@localhost", "chroot@localhost", No},
		{"to:root@localhost", "root@localhost.localdomain", No},
		{"to:app@mailhost", "app@mailhost", Yes},
		{"to:app@mailhost", "webapp@mailhost", No},
		{"to:ali@exa", "ali@example.com", Yes},
	} {
		if got, _ := termOf(t, Spec{Q: tt.search}).Evaluate(loaded("To: " + tt.to + "\r\n\r\n")); got != tt.want {
			t.Errorf("%s on %s = %v, want %v", tt.search, tt.to, got, tt.want)
		}
	}
}

func TestSourceIncludesTextAcrossItsPieces(t *testing.T) {
	for _, offset := range []int{0, sourcePieceSize - 20, sourcePieceSize - 3, sourcePieceSize, 2*sourcePieceSize - 1} {
		source := []byte(strings.Repeat("x", offset) + "RÉSUMÉ" + strings.Repeat("y", 100))
		if !containsLowered(source, []byte("résumé")) || containsLowered(source, []byte("résumés")) {
			t.Errorf("wrong answer for a word at %d", offset)
		}
	}
}
