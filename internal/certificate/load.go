package certificate

import (
	"crypto/tls"
	"fmt"
	"os"
	"strings"
)

// Source says where a certificate comes from: two files, or else generation.
type Source struct {
	Cert, Key File
	Hosts     []string // more names for a generated certificate
}

// File is a PEM file.
type File struct {
	Path    string
	Setting string // the flag or variable that named the file, for error messages
}

// Storage keeps generated certificates, so that clients which trust one still do after a restart.
type Storage interface {
	// Setting returns nil for a name that was never set.
	Get(name string) ([]byte, error)
	Set(name string, value []byte) error
}

// Certificate is ready for a server to use.
type Certificate struct {
	TLS       *tls.Config
	PublicPEM []byte // without the key
}

// Load reads the source's files. Without files it uses the stored certificate for the hosts, and generates it if needed.
func Load(source Source, storage Storage) (Certificate, error) {
	certPEM, keyPEM, err := source.read(storage)
	if err != nil {
		return Certificate{}, err
	}
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return Certificate{}, fmt.Errorf("%s and %s: %w", source.Cert.Setting, source.Key.Setting, err)
	}
	return Certificate{
		TLS:       &tls.Config{Certificates: []tls.Certificate{pair}},
		PublicPEM: Public(certPEM),
	}, nil
}

func (s Source) read(storage Storage) (certPEM, keyPEM []byte, err error) {
	if s.Cert.Path == "" {
		both, err := storedOrGenerated(s.Hosts, storage)
		return both, both, err
	}
	certPEM, err = os.ReadFile(s.Cert.Path)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", s.Cert.Setting, err)
	}
	keyPEM, err = os.ReadFile(s.Key.Path)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", s.Key.Setting, err)
	}
	return certPEM, keyPEM, nil
}

func storedOrGenerated(hosts []string, storage Storage) ([]byte, error) {
	name := "certificate " + strings.Join(hosts, ",")
	stored, err := storage.Get(name)
	if err != nil || stored != nil {
		return stored, err
	}
	generated, err := Generate(hosts)
	if err != nil {
		return nil, err
	}
	return generated, storage.Set(name, generated)
}
