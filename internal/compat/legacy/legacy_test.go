package legacy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/crypto/bcrypt"
)

func mustRead(t *testing.T, variables ...string) Settings {
	t.Helper()
	settings, _, err := Read(variables, nil)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func TestRead(t *testing.T) {
	const cert = "MP_SMTP_TLS_CERT=c MP_SMTP_TLS_KEY=k "
	for _, tt := range []struct {
		variables, args           string
		flags, ignored, otherArgs string // each sorted, with spaces between
	}{
		{variables: "HOME=/root MP_LABEL= MP_UI_BIND_ADDR="},
		{variables: "MH_SMTP_BIND_ADDR=:1 MP_SMTP_BIND_ADDR=:2", flags: "smtp=:2"},
		{variables: "MP_SMTP_BIND_ADDR=:1", args: "-s :2 --smtp-bind-addr=:3", flags: "smtp=:3"},
		{variables: "MH_UI_BIND_ADDR=:1 MH_API_BIND_ADDR=:2", flags: "http=:2", ignored: "MH_UI_BIND_ADDR"},
		{variables: "MH_UI_BIND_ADDR=:1 MH_API_BIND_ADDR=:1", flags: "http=:1"},
		{args: "-hostname mx", flags: "smtp-hostname=mx"},
		{args: "serve --db max -v --https", flags: "log-level=debug", otherArgs: "serve --db max --https"},
		{variables: "MP_VERBOSE=1", args: "--verbose=false"},

		{variables: "MP_MAX_MESSAGE_SIZE=2", flags: "max-size=2MiB"},
		{variables: "MP_MAX_MESSAGE_SIZE=5000", flags: "max-size=1024MiB"},
		{variables: "MP_DATABASE=file:/data/mailpit.db?mode=rwc", flags: "db=/data/mailpit.catcher.db"},
		{variables: "MP_DATABASE=/new/folder/", flags: "db=/new/folder/catcher.db"},
		{variables: "MP_DATABASE=http://rqlite:4001", ignored: "MP_DATABASE"},
		{variables: "MH_STORAGE=maildir"},
		{variables: "MH_STORAGE=maildir MH_MAILDIR_PATH=/mail", flags: "db=/mail/catcher.db"},

		{variables: "MP_POP3_BIND_ADDR=:1"},
		{variables: "MP_POP3_AUTH=a:b", flags: "pop3=1110"},
		{variables: "MP_POP3_AUTH=a:b MP_POP3_BIND_ADDR=:1 MP_POP3_TLS_CERT=sans:a", flags: "pop3-tls=true pop3=:1"},
		{variables: "MP_UI_TLS_KEY=k", flags: "https=true"},
		{variables: "MP_SMTP_AUTH=a:b"},
		{variables: cert, flags: "smtp-tls=starttls"},
		{variables: cert + "MP_SMTP_AUTH=a:b", flags: "smtp-tls=require-starttls"},
		{variables: cert + "MP_SMTP_AUTH=a:b MP_SMTP_AUTH_ALLOW_INSECURE=1", flags: "smtp-tls=starttls"},
		{variables: "MP_SMTP_TLS_REQUIRED=yes", flags: "smtp-tls=require-starttls"},
		{variables: "MP_SMTP_REQUIRE_STARTTLS=1 MP_SMTP_REQUIRE_TLS=1", flags: "smtp-tls=implicit"},

		{variables: "MP_NEW=1 MP_OFF=false MP_DISABLE_VERSION_CHECK=1", args: "--tag a", ignored: "--tag MP_NEW"},
	} {
		t.Run(tt.variables+" "+tt.args, func(t *testing.T) {
			settings, otherArgs, err := Read(strings.Fields(tt.variables), strings.Fields(tt.args))
			if err != nil {
				t.Fatal(err)
			}
			var flags []string
			for name, value := range settings.Flags {
				flags = append(flags, name+"="+value.Text)
			}
			slices.Sort(flags)
			got := []string{strings.Join(flags, " "), strings.Join(settings.Ignored, " "), strings.Join(otherArgs, " ")}
			want := []string{tt.flags, tt.ignored, tt.otherArgs}
			if !slices.Equal(got, want) {
				t.Errorf("flags, ignored and other arguments = %q, want %q", got, want)
			}
		})
	}
}

func TestReadNamesABadSetting(t *testing.T) {
	for _, arg := range []string{"--listen", "--smtp-require-tls=maybe", "--smtp-tls-required=on"} {
		name, _, _ := strings.Cut(arg, "=")
		_, _, err := Read(nil, []string{arg})
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: error %v", arg, err)
		}
	}
}

func TestEachNameHasOneRow(t *testing.T) {
	seen := map[string]bool{}
	for _, row := range table {
		for _, name := range strings.Fields(row.names) {
			if seen[name] {
				t.Errorf("%s is listed twice", name)
			}
			seen[name] = true
		}
	}
}

func TestLoginFromAFile(t *testing.T) {
	hash, err := bcrypt.GenerateFromPassword([]byte("hashed"), bcrypt.MinCost)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "users")
	content := "\ufeff# old:gone\r\nreader:" + string(hash) + "\r\nbuyer:plain\r\n"
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	login, err := mustRead(t, "MP_UI_AUTH=other:key", "MP_UI_AUTH_FILE="+file).HTTP.Login()
	if err != nil {
		t.Fatal(err)
	}
	for range 2 { // the second round reads the cache
		for credentials, want := range map[string]bool{
			"reader:hashed": true, "buyer:plain": true,
			"reader:plain": false, "reader:" + string(hash): false, "old:gone": false, "other:key": false,
		} {
			user, password, _ := strings.Cut(credentials, ":")
			if got := login(user, password); got != want {
				t.Errorf("%s passes: %t, want %t", credentials, got, want)
			}
		}
	}
}

func TestBadLoginIsNamedButNotQuoted(t *testing.T) {
	_, err := mustRead(t, "MP_UI_AUTH=reader:one secret").HTTP.Login()
	if err == nil || !strings.Contains(err.Error(), "MP_UI_AUTH") || strings.Contains(err.Error(), "secret") {
		t.Errorf("error = %v", err)
	}
}

func TestCertificate(t *testing.T) {
	source, err := mustRead(t, "MP_UI_TLS_CERT=sans:mail, mx").HTTP.Certificate()
	if err != nil || !slices.Equal(source.Hosts, []string{"mail", "mx"}) || source.Cert.Path != "" {
		t.Errorf("generated: %+v, %v", source, err)
	}
	source, err = mustRead(t, "MP_UI_SSL_CERT=c.pem", "MP_UI_TLS_KEY=k.pem").HTTP.Certificate()
	if err != nil || source.Cert.Setting != "MP_UI_SSL_CERT" || source.Key.Path != "k.pem" {
		t.Errorf("files: %+v, %v", source, err)
	}
	_, err = mustRead(t, "MP_UI_TLS_KEY=k.pem").HTTP.Certificate()
	if err == nil || !strings.Contains(err.Error(), "MP_UI_TLS_KEY") {
		t.Errorf("a key alone: %v", err)
	}
}
