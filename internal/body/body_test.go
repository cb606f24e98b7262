package body

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"unsafe"
	"weak"
)

const signIn = "Subject: Hi\r\n\r\nYour code is 482913. Or sign in: https://app.example.com/magic?token=abc\r\n"

func TestAPreviewDoesNotKeepTheBodyInMemory(t *testing.T) {
	b := Parse([]byte(signIn))
	preview := b.Preview()
	text := weak.Make(unsafe.StringData(b.Parsed.Text))
	runtime.GC()
	if text.Value() != nil {
		t.Error("the body is still in memory")
	}
	if preview.Code != "482913" || preview.Link != "https://app.example.com/magic?token=abc" {
		t.Errorf("got %+v", preview)
	}
}

func TestReadersShareABody(t *testing.T) {
	b := Parse([]byte(signIn))
	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() {
			if codes := b.Codes(); !slices.Equal(codes, []string{"482913"}) || len(b.Links()) != 1 {
				t.Errorf("codes %v, links %v", codes, b.Links())
			}
		})
	}
	readers.Wait()
}
