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
	settings, _, err := Read("catcher", variables, nil)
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
		{variables: "MH_UI_BIND_ADDR=:1 MH_API_BIND_ADDR=:2", flags: "http=:2"},
		{variables: "MH_UI_BIND_ADDR=:1 MH_API_BIND_ADDR=:1", flags: "http=:1"},
		{args: "-vqm500 -l:2", flags: "http=:2 log-level=debug max-messages=500"},
		{args: "-db=file --label -m5 --disable-link-check-rate-limit", otherArgs: "-db=file"},
		{variables: "MP_MAX_MESSAGES=-1", flags: "max-messages=0"},
		{variables: `MP_MAX_MESSAGES="500"`, ignored: "MP_MAX_MESSAGES"},
		{variables: "MP_TAGS_DISABLE=x-tags,Plus-Addresses", flags: "no-plus-tags=true", ignored: "MP_TAGS_DISABLE=x-tags"},
		{variables: "MP_ENABLE_SPAMASSASSIN=spamd:783", flags: "spamassassin=spamd:783"},
		{variables: "MP_ENABLE_SPAMASSASSIN=postmark", ignored: "MP_ENABLE_SPAMASSASSIN"},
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
			settings, otherArgs, err := Read("catcher", strings.Fields(tt.variables), strings.Fields(tt.args))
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
		_, _, err := Read("catcher", nil, []string{arg})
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

func TestOriginsAreSeparatedByCommasOrSpaces(t *testing.T) {
	got := mustRead(t, "MP_API_CORS=a:3000 b:4000, c:5000").Flags["allowed-origins"].Text
	if got != "a:3000,b:4000,c:5000" {
		t.Errorf("--allowed-origins = %q", got)
	}
}

func TestStartedAs(t *testing.T) {
	for _, tt := range []struct {
		executable, variables, args string
		want                        Program
	}{
		{"catcher", "", "--smtp :1", Unknown},
		{"/usr/local/bin/MailHog", "", "", MailHog},
		{"catcher", "MH_STORAGE=memory MP_SENDMAIL_FROM=a@example.com", "", MailHog},
		{"catcher", "", "-storage=memory -jim-accept 1", MailHog},
		{"catcher", "MH_SENDMAIL_SMTP_ADDR=:1", "", Unknown},
		{"MailHog", "MP_LABEL=ci", "", Unknown},
		{"/mailpit", "MH_STORAGE=memory", "", Unknown},
		{"catcher", "MH_STORAGE=memory", "--max 5", Unknown},
		{"/mailpit", "", "", Mailpit},
	} {
		settings, _, err := Read(tt.executable, strings.Fields(tt.variables), strings.Fields(tt.args))
		if err != nil || settings.StartedAs != tt.want {
			t.Errorf("%+v: got %d, %v", tt, settings.StartedAs, err)
		}
	}
}
