// Package certificate loads the certificate for a TLS listener, or generates a self-signed one.
package certificate

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"slices"
	"time"

	"golang.org/x/net/idna"
)

const certificateBlock = "CERTIFICATE"

// Generate returns a new certificate and its key as PEM. It is valid for ten years, for hosts (names or IP addresses),
// for this machine and for the names that catcher usually has in a container network.
//
// It is not a certificate authority, so a client that trusts it trusts only these names.
func Generate(hosts []string) ([]byte, error) {
	now := time.Now()
	template := &x509.Certificate{
		// Clients look a trusted certificate up by its subject, so two catchers must not share one.
		Subject:               pkix.Name{CommonName: "catcher", SerialNumber: rand.Text()},
		NotBefore:             now.AddDate(0, 0, -1), // a container's clock may lag
		NotAfter:              now.AddDate(10, 0, 0),
		KeyUsage:              x509.KeyUsageDigitalSignature,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		BasicConstraintsValid: true,
	}
	for _, host := range slices.Concat([]string{"localhost", "127.0.0.1", "::1", "catcher", "mail"}, hosts) {
		if err := addHost(template, host); err != nil {
			return nil, err
		}
	}
	if name, err := os.Hostname(); err == nil {
		_ = addHost(template, name) // it is optional, so an invalid one is left out
	}

	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("generate key: %w", err)
	}
	certificateDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("sign certificate: %w", err)
	}
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, fmt.Errorf("encode key: %w", err)
	}
	return slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: certificateBlock, Bytes: certificateDER}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}),
	), nil
}

func addHost(template *x509.Certificate, host string) error {
	if ip := net.ParseIP(host); ip != nil {
		if !slices.ContainsFunc(template.IPAddresses, ip.Equal) {
			template.IPAddresses = append(template.IPAddresses, ip)
		}
		return nil
	}
	// Not strict, because container names hold underscores and a certificate may hold a wildcard.
	name, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false)).ToASCII(host)
	if err != nil {
		return fmt.Errorf("certificate host %q: %w", host, err)
	}
	if name != "" && !slices.Contains(template.DNSNames, name) {
		template.DNSNames = append(template.DNSNames, name)
	}
	return nil
}

// Public returns the certificates in a PEM file without its keys, so that a client may download them.
func Public(file []byte) []byte {
	var public []byte
	for block, rest := pem.Decode(file); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == certificateBlock {
			public = append(public, pem.EncodeToMemory(block)...)
		}
	}
	return public
}
