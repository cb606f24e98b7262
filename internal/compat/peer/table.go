package peer

// setting is one of a peer's settings, by all its names: variables in upper case, and flags without their dashes.
// Of two variables, the first wins. A switch is a flag that takes no value. Without apply, a setting earns a warning.
type setting struct {
	names    string
	isSwitch bool
	apply    func(*Settings, Value)
}

// table is applied in order, so of two rows for one of our flags, the later wins. A variable that is not here earns a
// warning too. Flags that mean the same to us (--smtp, --pop3, --max-age, --allowed-hosts) need no entry.
var table = []setting{
	{names: "MP_SMTP_BIND_ADDR MH_SMTP_BIND_ADDR s smtp-bind-addr", apply: as("smtp")},
	{names: "MH_UI_BIND_ADDR ui-bind-addr", apply: as("http")},
	{names: "MP_UI_BIND_ADDR MH_API_BIND_ADDR listen l api-bind-addr", apply: apiAddress},
	{names: "MP_WEBROOT MH_UI_WEB_PATH webroot ui-web-path", apply: as("base-path")},
	{names: "MP_API_CORS MH_CORS_ORIGIN api-cors cors-origin", apply: as("allowed-origins")},
	{names: "MP_ALLOWED_HOSTS", apply: as("allowed-hosts")},
	{names: "MH_HOSTNAME hostname", apply: func(s *Settings, v Value) { s.Hostname = v.Text }},
	{names: "MP_LABEL label", apply: func(s *Settings, v Value) { s.Label = v.Text }},
	{names: "MP_QUIET quiet q", isSwitch: true, apply: fixed("log-level", "warn")},
	{names: "MP_VERBOSE verbose v", isSwitch: true, apply: fixed("log-level", "debug")},

	{names: "MP_MAX_MESSAGES max m", apply: as("max-messages")},
	{names: "MP_MAX_AGE", apply: as("max-age")},
	{names: "MP_MAX_MESSAGE_SIZE max-message-size", apply: maxSize},
	{names: "MH_MAILDIR_PATH maildir-path", apply: func(s *Settings, v Value) { s.maildir = v }},
	{names: "MH_STORAGE storage", apply: storage},
	{names: "MP_DATABASE MP_DATA_FILE database d db-file", apply: database},

	{names: "MP_UI_AUTH", apply: func(s *Settings, v Value) { s.HTTP.Users = v }},
	{names: "MP_UI_AUTH_FILE MH_AUTH_FILE ui-auth-file auth-file", apply: func(s *Settings, v Value) { s.HTTP.UserFile = v }},
	{names: "MP_UI_TLS_CERT MP_UI_SSL_CERT ui-tls-cert ui-ssl-cert", apply: func(s *Settings, v Value) { s.HTTP.Cert = v }},
	{names: "MP_UI_TLS_KEY MP_UI_SSL_KEY ui-tls-key ui-ssl-key", apply: func(s *Settings, v Value) { s.HTTP.Key = v }},
	{names: "https", isSwitch: true, apply: func(s *Settings, _ Value) { s.CheckHTTPS = true }},

	{names: "MP_SEND_API_AUTH", apply: func(s *Settings, v Value) { s.Send.Users = v }},
	{names: "MP_SEND_API_AUTH_FILE send-api-auth-file", apply: func(s *Settings, v Value) { s.Send.UserFile = v }},
	{names: "MP_SEND_API_AUTH_ACCEPT_ANY send-api-auth-accept-any", isSwitch: true, apply: func(s *Settings, _ Value) { s.SendIsOpen = true }},

	{names: "MP_SMTP_AUTH", apply: func(s *Settings, v Value) { s.SMTP.Users = v }},
	{names: "MP_SMTP_AUTH_FILE smtp-auth-file", apply: func(s *Settings, v Value) { s.SMTP.UserFile = v }},
	{names: "MP_SMTP_AUTH_ALLOW_INSECURE smtp-auth-allow-insecure", isSwitch: true, apply: func(s *Settings, _ Value) { s.AuthInClear = true }},
	{names: "MP_SMTP_TLS_CERT MP_SMTP_SSL_CERT smtp-tls-cert smtp-ssl-cert", apply: func(s *Settings, v Value) { s.SMTP.Cert = v }},
	{names: "MP_SMTP_TLS_KEY MP_SMTP_SSL_KEY smtp-tls-key smtp-ssl-key", apply: func(s *Settings, v Value) { s.SMTP.Key = v }},
	{
		names: "MP_SMTP_REQUIRE_STARTTLS MP_SMTP_TLS_REQUIRED smtp-require-starttls smtp-tls-required", isSwitch: true,
		apply: func(s *Settings, _ Value) { s.RequireStartTLS = true },
	},
	{names: "MP_SMTP_REQUIRE_TLS smtp-require-tls", isSwitch: true, apply: func(s *Settings, _ Value) { s.RequireTLS = true }},

	{names: "MP_POP3_AUTH", apply: func(s *Settings, v Value) { s.POP3.Users = v }},
	{names: "MP_POP3_AUTH_FILE pop3-auth-file", apply: func(s *Settings, v Value) { s.POP3.UserFile = v }},
	{names: "MP_POP3_TLS_CERT pop3-tls-cert", apply: func(s *Settings, v Value) { s.POP3.Cert = v }},
	{names: "MP_POP3_TLS_KEY pop3-tls-key", apply: func(s *Settings, v Value) { s.POP3.Key = v }},
	{names: "MP_POP3_BIND_ADDR", apply: func(s *Settings, v Value) { s.pop3Address = v }},

	// What these ask for is so already, or is the sendmail command's to read.
	{names: "MP_SMTP_AUTH_ACCEPT_ANY MP_DISABLE_VERSION_CHECK MP_SMTP_DISABLE_RDNS MP_DISABLE_HTTP_COMPRESSION " +
		"MP_BLOCK_REMOTE_CSS_AND_FONTS smtp-auth-accept-any disable-version-check smtp-disable-rdns " +
		"disable-http-compression block-remote-css-and-fonts", isSwitch: true, apply: nothing},
	{names: "MP_SENDMAIL_SMTP_ADDR MH_SENDMAIL_SMTP_ADDR MP_SENDMAIL_FROM MH_SENDMAIL_FROM", apply: nothing},

	{names: "disable-wal disable-auto-vacuum use-message-dates ignore-duplicate-ids allow-internal-http-requests " +
		"allow-untrusted-tls hide-delete-all-button smtp-strict-rfc-headers smtp-ignore-rejected-recipients smtp-relay-all " +
		"enable-chaos tags-title-case tags-username disable-html-check invite-jim", isSwitch: true},
	{names: "compression tenant-id log-file enable-spamassassin smtp-max-recipients smtp-allowed-recipients " +
		"smtp-relay-config smtp-relay-matching smtp-forward-config chaos-triggers tag t tags-config tags-disable " +
		"enable-prometheus webhook-url webhook-limit webhook-delay api-host mongo-uri mongo-db mongo-coll outgoing-smtp " +
		"jim-accept jim-disconnect jim-linkspeed-affect jim-linkspeed-max jim-linkspeed-min jim-reject-auth " +
		"jim-reject-recipient jim-reject-sender"},
}
