package provider_test

import (
	"fmt"
	"testing"

	"github.com/catcher-mail/catcher/internal/extract"
	"github.com/catcher-mail/catcher/internal/provider/providertest"
)

func TestMissingTemplateGivesItsCodeAndLink(t *testing.T) {
	const link = "https://app.example.com/verify?token=f3a9c1d27b64e805&next=%2Fhome"
	tests := []struct{ data, code, link string }{
		{`{"code": "481516"}`, "481516", ""},
		{`{"code": 481516, "year": 2027, "order_id": 773311}`, "481516", ""},
		{`{"name": "Ann", "verificationCode": "048151", "expiresInMinutes": 10}`, "048151", ""},
		{`{"OTP": "4815", "zip_code": "90210"}`, "4815", ""},
		{`{"user": {"id": 99123, "login": {"OTPCode": "K7M2QX"}}}`, "K7M2QX", ""},
		{`{"pin": "4815"}`, "4815", ""},
		{`{"token": "481516"}`, "481516", ""},
		{`{"action_url": "` + link + `", "help_url": "https://example.com/help", "logo": "https://example.com/logo.png"}`, "", link},
		{`{"company_url": "https://example.com", "link": "` + link + `", "code": "481516"}`, "481516", link},
		{`{"items": [{"name": "Tea", "price": 1250}], "note": null, "paid": true}`, "", ""},
		{`[]`, "", ""},
	}
	for _, name := range []string{`"TemplateId": 735204`, `"TemplateAlias": "d-f43daeeaef504760851f727007e0b5d0"`} {
		for _, tt := range tests {
			port := start(t)
			port.Expect(200, "POST /email/withTemplate",
				fmt.Sprintf(`{"From": "app@example.com", "To": "reader@example.com", %s, "TemplateModel": %s}`, name, tt.data))
			m := port.OnlyMail()
			if code, link := m.Body.Code(extract.CodeHint{}), m.Body.Link(extract.LinkHint{}); code != tt.code || link != tt.link {
				t.Errorf("code %q and link %q, want %q and %q, in:\n%s", code, link, tt.code, tt.link, m.Body.Text())
			}
			providertest.ExpectText(t, fmt.Sprint(m.Session.Warnings), "does not have the template")
		}
	}
}
