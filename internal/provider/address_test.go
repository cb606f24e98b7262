package provider_test

import (
	"testing"

	"github.com/catcher-mail/catcher/internal/provider"
)

func TestAddressFields(t *testing.T) {
	for field, isValid := range map[string]bool{
		"ann@example.com":                          true,
		" ann+run-7@localhost ":                    true,
		"jörg@bücher.example":                      true,
		`"ann lee"@example.com`:                    true,
		"ann@example.com (Ann)":                    true,
		"=?utf-8?q?J=C3=B6rg?= <j@example.com>":    true,
		"[Test] Acme, Inc. <app@example.com>":      true,
		"[Test] <app@example.com>; b@example.com,": true,

		"ann":                                 false,
		"ann@":                                false,
		"Ann <>":                              false,
		"ann lee@example.com":                 false,
		"ann..lee@example.com":                false,
		"ann@example.com>":                    false,
		"Ann <ann@example.com":                false,
		"ann@example.com bob@example.com":     false,
		"ann@example.com, bob":                false,
		"ann@example.com\nBcc: b@example.com": false,
	} {
		if _, isInvalid := provider.FindInvalidAddress(field); isInvalid == isValid {
			t.Errorf("%q is invalid: %v", field, isInvalid)
		}
	}
}
