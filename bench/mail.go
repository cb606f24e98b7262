package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"mime/quotedprintable"
	"slices"
	"time"
)

// A size is a class of mail.
type size struct {
	name       string
	stories    int
	attachment int // bytes, before base64
}

var (
	small  = size{name: "2 kB"}
	medium = size{name: "30 kB", stories: 20}
	large  = size{name: "1.4 MB", stories: 2, attachment: 1 << 20}
)

// A mail is ready to send, except for its To header.
type mail struct {
	facts
	data []byte // dot-stuffed, with the closing dot
}

// A generator builds the same mails in every run, and keeps those that timed rounds send.
type generator struct {
	vocabulary []string
	built      map[size][]*mail
}

func newGenerator() *generator {
	return &generator{vocabulary: newVocabulary(), built: map[size][]*mail{}}
}

// prebuilt returns mails that are not among those a store begins with.
func (g *generator) prebuilt(class size, count int) []*mail {
	const firstNumber = 100_000_000
	for len(g.built[class]) < count {
		g.built[class] = append(g.built[class], g.build(firstNumber+len(g.built[class]), class))
	}
	return g.built[class][:count]
}

func (g *generator) build(number int, class size) *mail {
	f := factsOf(number)
	random := rand.New(rand.NewPCG(uint64(number), 2))
	text, html := newTextWriter(random, g.vocabulary).bodies(f, class.stories)

	var out bytes.Buffer
	date := time.Date(2026, 1, 1, 0, 0, number%86_400, 0, time.UTC)
	fmt.Fprintf(&out, "From: Example Shop <%s>\r\nSubject: %s\r\nDate: %s\r\nMessage-ID: <%s>\r\nMIME-Version: 1.0\r\n",
		f.from, f.subject, date.Format(time.RFC1123Z), f.messageID)
	if f.run != "" {
		fmt.Fprintf(&out, "X-Run-Id: %s\r\n", f.run)
	}
	parts := func() { writeAlternatives(&out, random, text, html) }
	switch {
	case class.attachment > 0:
		writeMixed(&out, random, parts, "statement.pdf", class.attachment)
	case f.attachment != "":
		writeMixed(&out, random, parts, f.attachment, 150)
	default:
		parts()
	}
	stuffed := bytes.ReplaceAll(out.Bytes(), []byte("\r\n."), []byte("\r\n.."))
	return &mail{f, append(stuffed, ".\r\n"...)}
}

func writeAlternatives(out *bytes.Buffer, random *rand.Rand, text, html string) {
	boundary := "=_" + token(random, base62, 20)
	fmt.Fprintf(out, "Content-Type: multipart/alternative; boundary=%q\r\n", boundary)
	for _, part := range [][2]string{{"plain", text}, {"html", html}} {
		fmt.Fprintf(out,
			"\r\n--%s\r\nContent-Type: text/%s; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n",
			boundary, part[0])
		encoder := quotedprintable.NewWriter(out)
		_, _ = io.WriteString(encoder, part[1]) // A bytes.Buffer takes every write.
		encoder.Close()
	}
	fmt.Fprintf(out, "\r\n--%s--\r\n", boundary)
}

// writeMixed puts an attachment after the bodies. Its bytes are random, as those of a compressed file nearly are.
func writeMixed(out *bytes.Buffer, random *rand.Rand, writeBodies func(), filename string, length int) {
	boundary := "=_" + token(random, base62, 20)
	fmt.Fprintf(out, "Content-Type: multipart/mixed; boundary=%q\r\n\r\n--%[1]s\r\n", boundary)
	writeBodies()
	fmt.Fprintf(out, "\r\n--%s\r\nContent-Type: application/pdf\r\nContent-Transfer-Encoding: base64\r\n"+
		"Content-Disposition: attachment; filename=%q\r\n\r\n", boundary, filename)
	content := make([]byte, length)
	_, _ = rand.NewChaCha8([32]byte([]byte(token(random, base62, 32)))).Read(content) // It never fails.
	for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, content), 76) {
		out.Write(line)
		out.WriteString("\r\n")
	}
	fmt.Fprintf(out, "--%s--\r\n", boundary)
}
