package message

import (
	"slices"
	"strings"
	"testing"
)

// Each of these is a multipart that enmime would misread without the guard.
func TestPartsComeBackExactly(t *testing.T) {
	const binary = "Content-Transfer-Encoding: binary\n\n"
	tests := []struct {
		name, boundary string
		parts          []string
	}{
		{"no header and no blank line", "b", []string{"Your code is 1", " indented"}},
		{"no blank line after the header", "b", []string{"Content-Type: text/plain\nYour code is 1", plainPart}},
		{"content that ends in CR", "b", []string{binary + "a\r", binary + "a\rb", binary + "\r"}},
		{"content that ends in blank lines", "b", []string{plainPart + "\n\n", plainPart + "\n"}},
		{"lines that resemble a delimiter", "b", []string{"\n--b--1\n>--b\n--b x\nend", plainPart}},
		{"boundary longer than enmime's buffer", strings.Repeat("b", 5000), []string{plainPart, htmlPart}},
		{"boundary with special characters", "a b;c=(d)", []string{plainPart, htmlPart}},
		{"boundary of dashes", "--", []string{"\n-----\n---\nend", plainPart}},
	}
	for _, tt := range tests {
		var got, want []string
		for _, part := range Parse(crlf(multipartOf("mixed", tt.boundary, tt.parts...))).Root.Children {
			got = append(got, string(part.RawHeader())+string(part.Encoded()))
		}
		for _, part := range tt.parts {
			want = append(want, string(crlf(part)))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: parts = %q, want %q", tt.name, got, want)
		}
	}
}

func TestPartsAfterTheClosingBoundaryGetAWarning(t *testing.T) {
	p := Parse(crlf(multipartOf("mixed", "b", plainPart) + "--b\n" + htmlPart + "\n--b--\n"))
	if p.Text != "plain" || len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "after its closing boundary") {
		t.Errorf("text %q, warnings %q", p.Text, p.Warnings)
	}
}

func TestNestedMultipartsKeepNoCopy(t *testing.T) {
	raw := nestedMail(3)
	innermost := Parse(raw).Part("1.1")
	copy(raw[strings.Index(string(raw), "middle"):], "MIDDLE")
	if !strings.Contains(string(innermost.Encoded()), "MIDDLE") {
		t.Errorf("part 1.1 does not refer to the mail: %q", innermost.Encoded())
	}
}

// FuzzSplit checks that enmime and the guard agree on where every part begins and ends.
func FuzzSplit(f *testing.F) {
	f.Add([]byte("preamble\r\n--b\r\nA: b\r\n\r\none\r\r\n--b \n\n--b--1\n--b--\r\nepilogue"), "b")
	f.Add([]byte("----\n\rx\n----"), "--")
	f.Fuzz(func(t *testing.T, body []byte, boundary string) {
		if boundary == "" {
			t.Skip()
		}
		guarded := guardMultipart(body, boundary)
		var want []string
		for i, d := range guarded.delimiters {
			end := len(body)
			if i+1 < len(guarded.delimiters) {
				end = guarded.delimiters[i+1].start
			}
			if !d.closes {
				want = append(want, string(body[d.end:end]))
			}
		}
		sources, err := split(guarded)
		same := func(got []byte, want string) bool { return string(got) == want }
		if err != nil || !slices.EqualFunc(sources, want, same) {
			t.Errorf("parts = %q, error %v; want %q", sources, err, want)
		}
	})
}
