package certificate

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type mapStorage map[string][]byte

func (m mapStorage) Get(name string) ([]byte, error) { return m[name], nil }

func (m mapStorage) Set(name string, value []byte) error {
	m[name] = value
	return nil
}

func TestLoadGeneratesOnceForEachListOfHosts(t *testing.T) {
	storage := mapStorage{}
	load := func(hosts ...string) []byte {
		loaded, err := Load(Source{Hosts: hosts}, storage)
		if err != nil {
			t.Fatal(err)
		}
		return loaded.PublicPEM
	}
	first := load("mx")
	if bytes.Equal(load("smtp"), first) {
		t.Error("other hosts got the same certificate")
	}
	if !bytes.Equal(load("mx"), first) {
		t.Error("the same hosts got a new certificate")
	}
}

func TestLoadNamesTheSettingOfABadFile(t *testing.T) {
	notPEM := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(notPEM, []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	for keyPath, want := range map[string]string{notPEM + ".absent": "--key: ", notPEM: "--cert and --key: "} {
		_, err := Load(Source{Cert: File{notPEM, "--cert"}, Key: File{keyPath, "--key"}}, nil)
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("error = %v, want it to start with %q", err, want)
		}
	}
}
