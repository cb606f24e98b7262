package message

import "testing"

func TestOpaqueMailSaysWhyItHasNoText(t *testing.T) {
	const smime = "Content-Type: application/pkcs7-mime; name=smime.p7m"
	const content = "\r\n\r\nMIAGCSqGSIb3\r\n"
	tests := []struct{ name, mail, warning string }{
		{"enveloped", smime + "; smime-type=enveloped-data" + content, "encrypted with S/MIME"},
		{"signed", smime + "; smime-type=signed-data" + content, "opaque S/MIME signature"},
		{"no smime-type", "Content-Type: application/x-pkcs7-mime" + content, "as opaque S/MIME"},
		{"only certificates", smime + "; smime-type=certs-only" + content, ""},
		{"detached signature", "Content-Type: application/pkcs7-signature" + content, ""},
		{"PGP/MIME", multipartOf("encrypted", "b", "Content-Type: application/pgp-encrypted\n\nVersion: 1"), "with PGP"},
		{"inline PGP", "Subject: a\r\n\r\n-----BEGIN PGP MESSAGE-----\r\n", "with PGP"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if p := Parse([]byte(tt.mail)); !hasWarning(p, tt.warning) {
				t.Errorf("warnings = %q, want %q", p.Warnings, tt.warning)
			}
		})
	}
}
