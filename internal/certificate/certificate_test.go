package certificate_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"strings"
	"testing"

	"github.com/catcher-mail/catcher/internal/certificate"
)

func TestTrustingTheCertificateCoversItsHostsAlone(t *testing.T) {
	file, err := certificate.Generate(
		[]string{"SMTP.example.com", "192.0.2.7", "shop_mail_1", "bücher.example.com", "*.example.org", ""},
	)
	if err != nil {
		t.Fatal(err)
	}
	pair, err := tls.X509KeyPair(file, file)
	if err != nil {
		t.Fatal(err)
	}
	if pair.Leaf.IsCA {
		t.Error("the certificate can sign others")
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate.Public(file))
	for host, want := range map[string]bool{
		"localhost": true, "127.0.0.1": true, "::1": true, "catcher": true, "mail": true,
		"smtp.example.com": true, "192.0.2.7": true, "shop_mail_1": true, "xn--bcher-kva.example.com": true,
		"a.example.org":     true,
		"other.example.com": false, "192.0.2.8": false,
	} {
		if _, err := pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: host}); (err == nil) != want {
			t.Errorf("%s: want valid = %t, got error %v", host, want, err)
		}
	}
}

func TestGenerateNamesABadHost(t *testing.T) {
	_, err := certificate.Generate([]string{"-mail.example.com"})
	if err == nil || !strings.Contains(err.Error(), `"-mail.example.com"`) {
		t.Errorf("error = %v", err)
	}
}

func TestPublicLeavesTheKeyOut(t *testing.T) {
	file, err := certificate.Generate(nil)
	if err != nil {
		t.Fatal(err)
	}
	public := certificate.Public(file)
	key, ok := bytes.CutPrefix(file, public)
	if !ok || len(public) == 0 || bytes.Contains(public, []byte("KEY-----")) {
		t.Fatalf("public = %s", public)
	}
	got := certificate.Public(bytes.Join([][]byte{key, public, public}, nil))
	if !bytes.Equal(got, bytes.Repeat(public, 2)) {
		t.Errorf("a chain behind its key gave %s", got)
	}
}
