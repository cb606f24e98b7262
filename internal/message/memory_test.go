package message

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func liveBytes() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAParsedMailKeepsNoSecondCopy(t *testing.T) {
	const size = 16 << 20
	filler := func(line string, size int) string { return strings.Repeat(line, size/len(line)) }
	const multipart = "Content-Type: multipart/mixed; boundary=b\r\n\r\n"
	longHeader := filler("X-Long: "+strings.Repeat("v", 900)+"\r\n", 80_000)
	mails := map[string]string{
		"text":         "\r\n" + filler("words\r\n", size),
		"a leaf":       multipart + "--b\r\nContent-Type: text/html\r\n\r\n" + filler("<p>words\r\n", size) + "--b--",
		"one field":    "Subject: " + filler("words\r\n ", size),
		"many fields":  filler("X-Long: "+strings.Repeat("v", 9000)+"\r\n", size),
		"part headers": multipart + filler("--b\r\n"+longHeader+"\r\n", size),
	}
	for name, text := range mails {
		raw := []byte(text)
		before := liveBytes()
		parsed := Parse(raw)
		if added := liveBytes() - before; added > size/3 {
			t.Errorf("%s: parsing %d bytes keeps %d more", name, len(raw), added)
		}
		runtime.KeepAlive(parsed)
	}
	runtime.KeepAlive(mails)
}

func TestTextThatGrowsPastTheLimitIsCutWithAWarning(t *testing.T) {
	part := readPart([]byte("Content-Type: text/plain; charset=windows-1252\r\n\r\n" + strings.Repeat("\x80", 2*longText)))
	for limit, want := range map[int]int{100: 33, 6 * longText: 2 * longText} {
		var w warnings
		reader := bodyReader{bytesLeft: limit, warnings: &w}
		text := reader.join([]*Part{part})
		isCut := want < 2*longText
		if text != strings.Repeat("€", want) || !utf8.ValidString(text) || (len(w) == 1) != isCut {
			t.Errorf("limit %d: %d bytes, warnings %q", limit, len(text), w)
		}
	}
}

func TestAHugeMultipartIsCutWhereEnmimeSplits(t *testing.T) {
	lines := []string{"--b\r\n", "--b\n", "--b--\r\n", "--b \r\n", "--bb\r\n", "X-Part: 1\r\n", "\r\n", "text\r\n", "\r", "--b"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var body []byte
		for range random.IntN(12) {
			body = append(body, lines[random.IntN(len(lines))]...)
		}
		multipart := guardMultipart(body, "b")
		want, err := split(multipart)
		if got := cutAtDelimiters(multipart); err != nil || !slices.EqualFunc(got, want, bytes.Equal) {
			t.Fatalf("%q gives %q, and enmime %q, %v", body, got, want, err)
		}
	}
}
