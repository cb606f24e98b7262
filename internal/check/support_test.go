package check

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/check/support"
)

func TestFeaturesAreFoundWithTheirLine(t *testing.T) {
	for html, slug := range map[string]string{
		`<p style="BORDER-TOP-LEFT-RADIUS: 4px">`:                          "css-border-radius",
		`<p style="display:flex">`:                                         "css-display-flex",
		`<p style="color:;;}; margin-top:1px">`:                            "css-margin",
		`<p style="width:calc(1px + 2px)">`:                                "css-unit-calc",
		`<p style="font-size:1.5rem">`:                                     "css-unit-rem",
		`<p style="background:url(https://example.com/a.webp?v=1)">`:       "image-webp",
		`<style>@media (prefers-color-scheme: dark){p{color:red}}</style>`: "css-at-media-prefers-color-scheme",
		`<style>a:hover{color:red}</style>`:                                "css-pseudo-class-hover",
		`<style>p::before{color:red}</style>`:                              "css-pseudo-element-before",
		`<style>p > .a{color:red}</style>`:                                 "css-selector-child",
		`<style>.a.b{color:red}</style>`:                                   "css-selector-chaining",
		`<style>p{color:var(--a) !important}</style>`:                      "css-variables",
		`<style>p{*zoom:1;gap:1px</style>`:                                 "css-gap",
		`<video>`:                                                          "html-video",
		`<input type="Checkbox">`:                                          "html-input-checkbox",
		`<img src="https://example.com/a.svg">`:                            "image-svg",
	} {
		features := Run(Read(crlf(withHTML("\n\n"+html))), nil).ClientSupport.Features
		if !slices.ContainsFunc(features, func(f support.Feature) bool { return strings.HasSuffix(f.URL, "/"+slug+"/") && f.Line == 3 }) {
			t.Errorf("%s: no %s on line 3 in %+v", html, slug, features)
		}
	}
}

func TestHarmlessFeaturesComeLast(t *testing.T) {
	const page = `<!DOCTYPE html><html lang="en"><body><a target="_blank" style="border-radius:4px;display:grid">`
	var got []string
	for _, feature := range Run(Read(crlf(withHTML(page))), nil).ClientSupport.Features {
		got = append(got, fmt.Sprint(path.Base(feature.URL), " ", feature.Harmless))
	}
	want := []string{"css-border-radius false", "css-display-grid false"}
	if len(got) != 6 || !slices.Equal(got[:2], want) || strings.Contains(strings.Join(got[2:], " "), "false") {
		t.Errorf("features = %q", got)
	}
}

func TestSupportNamesTheClients(t *testing.T) {
	const rounded = `<td style="border-radius:4px">`
	got := Run(Read(crlf(withHTML(rounded+rounded+`<!--[if mso]><video><![endif]--> display:grid`))), nil).ClientSupport
	if i := slices.IndexFunc(got.Features, func(f support.Feature) bool { return f.Name == "border-radius" }); i != 0 {
		t.Fatalf("features = %+v", got.Features)
	}
	radius := got.Features[0]
	if radius.Uses != 2 || !slices.Contains(radius.Unsupported, "Outlook (Windows)") || slices.Contains(radius.Unsupported, "Apple Mail (iOS)") || len(radius.Notes) == 0 {
		t.Errorf("border-radius = %+v", radius)
	}
	for _, client := range got.Clients {
		if want, named := map[string]int{"Outlook (Windows)": 1, "Apple Mail (iOS)": 0}[client.Name]; named && client.Unsupported != want {
			t.Errorf("client = %+v", client)
		}
	}
	if text := Run(Read(crlf(withText("News"))), nil).ClientSupport; len(text.Clients)+len(text.Features) > 0 || text.DataDate != got.DataDate {
		t.Errorf("for plain text: %+v", text)
	}
}
