package main

import (
	"fmt"
	"math/rand/v2"
)

const (
	mailsPerTeam    = 10  // consecutive mails that share a sender and a recipient domain
	markedEvery     = 10  // one mail in this many has a run marker and a small attachment
	mailsPerRunSpan = 100 // the marked mails among this many consecutive ones share a run
)

// facts are what rows may ask about a mail. They follow from its number alone.
type facts struct {
	number     int
	template   template
	to, domain string
	from       string
	project    string // in this subject and no other
	subject    string
	word       string // in this body and no other
	code       string
	messageID  string

	run, attachment string // empty unless marked
}

func factsOf(number int) facts {
	random := rand.New(rand.NewPCG(uint64(number), 1))
	f := facts{
		number:    number,
		template:  templates[number%len(templates)],
		domain:    fmt.Sprintf("team%d.example.com", number/mailsPerTeam),
		from:      fmt.Sprintf("no-reply@shop%d.example.org", number/mailsPerTeam),
		project:   token(random, letters, 10),
		word:      token(random, letters, 10),
		code:      fmt.Sprint(100_000 + random.IntN(900_000)),
		messageID: token(random, base62, 24) + "@mail.example.org",
	}
	f.to = fmt.Sprintf("reader.%s@%s", token(random, letters, 10), f.domain)
	f.subject = f.template.subject + " " + f.project
	if number%markedEvery == 0 {
		f.run = fmt.Sprintf("ci-%d", number/mailsPerRunSpan)
		f.attachment = "terms-" + token(random, letters, 10) + ".pdf"
	}
	return f
}

// marked returns the nearest mail, this or an earlier one, that has a run and an attachment.
func (f facts) marked() facts { return factsOf(f.number - f.number%markedEvery) }

const (
	letters = "abcdefghijklmnopqrstuvwxyz"
	base62  = letters + "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
)

func token(random *rand.Rand, alphabet string, length int) string {
	out := make([]byte, length)
	for i := range out {
		out[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(out)
}
