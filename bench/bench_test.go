package main

import (
	"bufio"
	"bytes"
	"errors"
	"net/textproto"
	"strings"
	"testing"

	"github.com/jhillyerd/enmime/v2"
)

func TestMailsHoldTheirFacts(t *testing.T) {
	mails := newGenerator()
	for class, wantSize := range map[size]int{small: 2000, medium: 30_000, large: 1_400_000} {
		t.Run(class.name, func(t *testing.T) {
			total := 0
			for number := range markedEvery {
				m := mails.build(number, class)
				total += len(m.data)
				parsed, err := enmime.ReadEnvelope(
					textproto.NewReader(bufio.NewReader(bytes.NewReader(m.data))).DotReader(),
				)
				if err != nil || len(parsed.Errors) > 0 {
					t.Fatalf("mail %d is malformed: %v, %+v", number, err, parsed)
				}
				if got := parsed.GetHeader("Subject"); got != m.subject {
					t.Errorf("subject = %q, want %q", got, m.subject)
				}
				if got := codeIn(parsed.Text); got != m.code {
					t.Errorf("code = %q, want %q", got, m.code)
				}
				for _, want := range []string{m.code, m.word, commonWord} {
					if !strings.Contains(parsed.Text, want) || !strings.Contains(parsed.HTML, want) {
						t.Errorf("a body of mail %d lacks %q", number, want)
					}
				}
				if got, want := len(parsed.Attachments) == 1, class == large || m.attachment != ""; got != want {
					t.Errorf("mail %d has an attachment: %v, want %v", number, got, want)
				}
			}
			if mean := total / markedEvery; mean < wantSize*9/10 || mean > wantSize*11/10 {
				t.Errorf("mean size = %d, want %d within 10%%", mean, wantSize)
			}
		})
	}
}

func TestEveryRunSendsTheSameMails(t *testing.T) {
	if !bytes.Equal(newGenerator().build(10, large).data, newGenerator().build(10, large).data) {
		t.Error("two generators built different mails from one number")
	}
}

func TestWrongAnswersAreRefused(t *testing.T) {
	want := query{count: 1, subject: "Sign in"}
	for _, tt := range []struct {
		name, body string
		status     int
		right      bool
	}{
		{"catcher", `{"messages":[{"id":"1","subject":"Sign in now"}]}`, 200, true},
		{"Mailpit", `{"total":9,"messages":[{"ID":"1","Subject":"Sign in now"}]}`, 200, true},
		{"Inbucket", `[{"id":"1","subject":"Sign in now"}]`, 200, true},
		{"none", `{"messages":[]}`, 200, false},
		{"one too many", `[{"subject":"Sign in"},{"subject":"Sign in"}]`, 200, false},
		{"another mail", `[{"subject":"Welcome"}]`, 200, false},
		{"an error status", `[{"subject":"Sign in"}]`, 500, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var found listing
			err := errors.Join(decode(tt.status, []byte(tt.body), 200, &found), want.check(found))
			if (err == nil) != tt.right {
				t.Errorf("error = %v, want the answer to be right: %v", err, tt.right)
			}
		})
	}
}

func TestTableShowsMediansAndCatchersAdvantage(t *testing.T) {
	got := table([]*product{{name: "catcher"}, {name: "other"}}, []*result{
		{
			row{name: "rate", unit: perSecond},
			[]cell{{rounds: []float64{9000, 10, 3000}}, {rounds: []float64{1000, 2000}}},
		},
		{row{name: "time", unit: milliseconds}, []cell{{rounds: []float64{0.25}}, {rounds: []float64{62.04}}}},
		{row{name: "alone", unit: megabytes}, []cell{{rounds: []float64{15}}, {}}},
		{
			row{name: "wrong", unit: perSecond},
			[]cell{{rounds: []float64{5}, err: errors.New("no")}, {rounds: []float64{1}}},
		},
	})
	want := `|  | unit | catcher | other | vs other |
| --- | --- | --: | --: | --: |
| rate | /s | 3,000 | 1,500 | 2x |
| time | ms | 0.25 | 62 | 248x |
| alone | MB | 15 | - | - |
| wrong | /s | failed | 1 | - |
`
	if got != want {
		t.Errorf("table:\n%s\nwant:\n%s", got, want)
	}
}
