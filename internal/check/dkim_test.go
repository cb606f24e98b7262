package check

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emersion/go-msgauth/dkim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func signed(t *testing.T, mail, selector string, key crypto.Signer) string {
	var out strings.Builder
	if err := dkim.Sign(&out, bytes.NewReader(crlf(mail)), &dkim.SignOptions{Domain: "example.com", Selector: selector, Signer: key}); err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(out.String(), "\r\n", "\n")
}

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func asPEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

func key(t *testing.T, flag string) (k Key) {
	if err := k.UnmarshalText([]byte(flag)); err != nil {
		t.Fatal(err)
	}
	return k
}

func TestEveryFormOfKeyVerifies(t *testing.T) {
	rsaKey, edKey := must(rsa.GenerateKey(nil, 1024)), ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public := must(x509.MarshalPKIXPublicKey(rsaKey.Public()))
	p := base64.StdEncoding.EncodeToString(public)
	for name, tt := range map[string]struct {
		signer crypto.Signer
		value  string
	}{
		"record":              {rsaKey, "v=DKIM1; k=rsa; p=" + p},
		"record from dig":     {rsaKey, `"v=DKIM1\; p=` + p[:100] + `" "` + p[100:] + `"`},
		"zone file":           {rsaKey, file(t, "mail._domainkey\tIN\tTXT\t( \"v=DKIM1; k=rsa; \"\n\t\"p="+p+"\" )  ; ----- DKIM key mail\n")},
		"record in a file":    {rsaKey, file(t, "\ufeffv=DKIM1; p="+p+"\r\n")},
		"public PEM":          {rsaKey, file(t, asPEM("PUBLIC KEY", public))},
		"PKCS #1 private PEM": {rsaKey, file(t, asPEM("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(rsaKey)))},
		"PEM as the value":    {rsaKey, asPEM("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(rsaKey)))},
		"Ed25519 record":      {edKey, "k=ed25519; p=" + base64.StdEncoding.EncodeToString(edKey.Public().(ed25519.PublicKey))},
		"Ed25519 private PEM": {edKey, file(t, asPEM("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(edKey))))},
	} {
		t.Run(name, func(t *testing.T) {
			got := run(signed(t, withText("News"), "mail", tt.signer), key(t, "Mail._domainkey.example.com.="+tt.value))
			if len(got) != 1 || got[0].Severity != Info || !strings.HasSuffix(got[0].Detail, "mail._domainkey.example.com is valid.") {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestSignatures(t *testing.T) {
	ours, theirs := ed25519.NewKeyFromSeed(make([]byte, 32)), ed25519.NewKeyFromSeed(bytes.Repeat([]byte{1}, 32))
	keys := Keys{key(t, "mail._domainkey.example.com="+asPEM("PUBLIC KEY", must(x509.MarshalPKIXPublicKey(ours.Public()))))}
	mail := withText("News")
	good := signed(t, mail, "mail", ours)
	for name, tt := range map[string]struct {
		mail   string
		keys   Keys
		want   Severity
		detail string
	}{
		"a changed body":      {strings.Replace(good, "News", "Olds", 1), keys, Error, "body hash"},
		"a changed header":    {strings.Replace(good, "Shop", "Bank", 1), keys, Error, "did not verify"},
		"another key":         {signed(t, mail, "mail", theirs), keys, Error, "did not verify"},
		"a garbled signature": {"DKIM-Signature: nonsense\n" + mail, keys, Error, "malformed"},
		"another selector":    {signed(t, mail, "old", ours), keys, Warning, "old._domainkey.example.com was not checked"},
		"no signature":        {mail, keys, Warning, "not signed"},
		"no keys":             {good, nil, Info, "--dkim-key"},
		"a second signature":  {signed(t, good, "relay", theirs), keys, Info, "not checked"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := run(tt.mail, tt.keys...); len(got) == 0 || got[0].Rule != "dkim" || got[0].Severity != tt.want || !strings.Contains(got[0].Detail, tt.detail) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestABadKeyIsRefusedAtOnce(t *testing.T) {
	const name = "mail._domainkey.example.com="
	for flag, want := range map[string]string{
		"v=DKIM1; p=AAAA":            "SELECTOR._domainkey.DOMAIN=KEY",
		"example.com=dkim.pem":       "SELECTOR._domainkey.DOMAIN=KEY",
		name:                         "SELECTOR._domainkey.DOMAIN=KEY",
		name + "absent.pem":          "absent.pem",
		name + "v=DKIM1; p=MIGfMA0G": "not a whole public key",
		name + file(t, "hello"):      "neither PEM nor",
		name + asPEM("CERTIFICATE", []byte("hello")): "not an unencrypted RSA or Ed25519 key",
	} {
		if err := new(Key).UnmarshalText([]byte(flag)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", flag, err, want)
		}
	}
}
