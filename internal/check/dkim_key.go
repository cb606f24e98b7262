package check

import (
	"crypto"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
)

const keyLabel = "._domainkey."

// Key is the public half of a DKIM key, as DNS would serve it.
type Key struct {
	name   string // selector._domainkey.domain, in lower case
	record string
}

// Keys stand in for DNS.
type Keys []Key

// UnmarshalText reads NAME=KEY. The key is a TXT record's value, PEM, or the path of a file that holds either.
// Errors do not repeat the key, which may be private.
func (k *Key) UnmarshalText(text []byte) error {
	name, value, _ := strings.Cut(string(text), "=")
	k.name = strings.ToLower(strings.TrimSuffix(strings.TrimSpace(name), "."))
	selector, domain, _ := strings.Cut(k.name, keyLabel)
	value = strings.TrimSpace(value)
	if selector == "" || domain == "" || value == "" || strings.ContainsAny(k.name, " \t\n") {
		return errors.New("write it as SELECTOR._domainkey.DOMAIN=KEY, such as mail._domainkey.example.com=dkim.pem")
	}
	if !strings.Contains(value, "p=") && !strings.Contains(value, "-----BEGIN") {
		content, err := os.ReadFile(value)
		if err != nil {
			return fmt.Errorf("the key for %s is neither a TXT record with p= nor a readable file (%.40q: %w)",
				k.name, value, errors.Unwrap(err))
		}
		value = string(content)
	}
	read := readRecord
	if strings.Contains(value, "-----BEGIN") {
		read = readPEM
	}
	record, err := read(strings.TrimPrefix(value, "\ufeff"))
	if err != nil {
		return fmt.Errorf("the key for %s: %w", k.name, err)
	}
	k.record = record
	return nil
}

var (
	quotedString = lazyRegexp(`"[^"]*"`)
	publicKeyTag = lazyRegexp(`(?:^|;)\s*p\s*=([^;]*)`)
)

// readRecord also takes the quoted pieces that dig and opendkim-genkey print.
func readRecord(record string) (string, error) {
	if pieces := quotedString().FindAllString(record, -1); pieces != nil {
		record = strings.NewReplacer(`"`, "", `\;`, ";").Replace(strings.Join(pieces, ""))
	}
	record = chars.OneLine(record)
	tag := publicKeyTag().FindStringSubmatch(record)
	if tag == nil {
		return "", errors.New("it is neither PEM nor a TXT record with p=")
	}
	der, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(tag[1], " ", ""))
	if err != nil || len(der) != ed25519.PublicKeySize && parseKey(der) == nil {
		return "", errors.New("its p= is not a whole public key")
	}
	return record, nil
}

func readPEM(text string) (string, error) {
	var key any
	if block, _ := pem.Decode([]byte(text)); block != nil {
		key = parseKey(block.Bytes)
	}
	if private, ok := key.(crypto.Signer); ok {
		key = private.Public()
	}
	switch public := key.(type) {
	case *rsa.PublicKey:
		return "v=DKIM1; k=rsa; p=" + base64.StdEncoding.EncodeToString(x509.MarshalPKCS1PublicKey(public)), nil
	case ed25519.PublicKey:
		return "v=DKIM1; k=ed25519; p=" + base64.StdEncoding.EncodeToString(public), nil
	}
	return "", errors.New("its PEM is not an unencrypted RSA or Ed25519 key")
}

// parseKey returns a public or private key, or nil.
func parseKey(der []byte) any {
	if key, err := x509.ParsePKIXPublicKey(der); err == nil {
		return key
	}
	if key, err := x509.ParsePKCS1PublicKey(der); err == nil {
		return key
	}
	if key, err := x509.ParsePKCS8PrivateKey(der); err == nil {
		return key
	}
	if key, err := x509.ParsePKCS1PrivateKey(der); err == nil {
		return key
	}
	return nil
}
