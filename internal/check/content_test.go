package check

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestFaultsAreFoundInSubjectTextAndHTML(t *testing.T) {
	for rule, lines := range map[string][]string{
		unrenderedTemplate: {
			"Hi {{first_name}}", "Hi {{{ user.name }}}!", "{{#if paid}}Paid", "Total {{ order.total | money }}", "Hi {{ .Name }}",
			"Hi {{ $user->name }}", "{{ __('mail.hello') }}", "Hi {{name", "Hi {{name}, welcome", "Code {{1}}", "你好{{姓名}}",
			"{% if user.active %}Welcome", "{%- assign n = 1 -%}", "{# greeting #}", "{#if paid}", "{!! $body !!}", "Hi {!Contact.FirstName}",
			"Hi <%= @user.name %>", "Hi <%- name %>", "<% if (paid) { %>", "Hi <?php echo $name; ?>", "Hi <?= $name ?>", "Hi {$name|escape}",
			"<#if paid>Paid", "Hi ${user.name}", "Total: $${total.toFixed(2)}", "Hi $!{name}", "Hi #{@user.name}", "Order #{id} has shipped", "Hi %{name}",
			"Hi *|FNAME|*", "*|IF:PAID|*", "Hi [% name %]", "Hi %(name)s", "Hi %<name>s", "Hi %%FirstName%%", "Hi %recipient.first%",
			"Reset your password for %APP_NAME%", "Hello %name%,", "Order %s has shipped", "You have %d new messages", "Hi %1$s", "Total $%.2f", "Hi %@!", "Hi %v",
			"Hi @Model.FirstName,", "@ViewBag.Title", `@ViewData["Title"]`, "@if ($paid)", "@foreach ($items as $item)", "@endif",
			"Hi {0}, welcome", "Total {1:C}", "Welcome to {site_name}", "Hi {user.name}", "{count, plural, one {# item}}", "Hi {},", "注文{0}を発送しました",
			"Hi [[firstName]]", "Hi $name,", "Order $order->id has shipped", "Your plan is $planName", "Hello :name,", "Dear [First Name],", "Hi __NAME__",
			"Hi [name],", "Hi <<FirstName>>,", "Hi -firstName-,", "Hi @user.Name,", "Your password is {{password}}.",
			"translation missing: en.mailer.subject", "Translation missing: de.devise.mailer.hello", `[missing "en.hello" translation]`,
			"??mail.subject_en_US??", "emails.welcome.subject", "auth:reset.title", "mail.verifyAccount", "passwordReset.greeting",
		},
		placeholderValue: {
			"Hi undefined,", "Hi undefined undefined", "Hi undefinedundefined!", "Your code is undefined", "undefined invited you to a team",
			"Order undefined has shipped", "Order #undefined", "It expires in undefined minutes", "Plan: undefined", "Bonjour undefined", "undefined様",
			"Hi null,", "Hi nullnull", "Your order null has shipped", "Welcome to null!", "Your code is null.", "Name: NULL", "Hello (null)",
			"Hallo null, schön, dass Sie da sind", "Ihr Code lautet null", "Votre commande null est partie",
			"Invoice None is ready", "Ihre Bestellung null wurde versandt", "Your total is null", "Name: None", "Payment method: undefined",
			"Your default card undefined was charged", "Payment of $undefined failed with an error", `You were invited to "null"`,
			"Total: $NaN", "Due NaN/NaN/NaN", "Due NaN-NaN-NaN", "It expires in NaN minutes", "You saved NaN%", "Due on Invalid Date", "Date: Invalid date",
			"Hi [object Object]", "Link: [object Promise]", "Hi <no value>", "Hi <nil>", "Hi %!s(MISSING)", "Hi%!(EXTRA string=a)", "Due 0001-01-01 00:00:00",
			"Hi None,", "Your code is None", "Your order None has shipped", "None invited you to a team", "It expires on None.", "Hi nil,", "Hello Array,",
			"Hi <app.models.User object at 0x7f3a2c>", "Hi #<User:0x000055d5>", "Hi Optional[Buyer]", `Hi Optional("Buyer")`,
			"Hi com.example.User@1b6d3586", "Items: System.Collections.Generic.List`1[Item]",
		},
	} {
		for _, line := range lines {
			t.Run(line, func(t *testing.T) {
				expect(t, run(everywhere(line)), "error "+rule+" subject", "error "+rule+" text line 3", "error "+rule+" HTML line 2")
			})
		}
	}
}

func TestOrdinaryWordsRaiseNothing(t *testing.T) {
	for _, line := range []string{
		"None of your data was lost.", "None required.", "Discount: None", "Promo code: None", "Second to None", "Fees: none", "Allergies: None known",
		"Priority changed from None to High", "Select None to turn it off.", "Your balance is nil.", "An Array of gifts",
		"The offer is null and void where prohibited.", "It shall be deemed null.", "Annulled, nullified and nullable", "Sent to /dev/null",
		"Jetzt mit null Gebühren bezahlen", "Das Risiko ist gleich null.", "Wir starten bei null", "Ihre Kosten: null Euro", "Null Toleranz", "Du har null nye meldinger og ingen varsler",
		"The term was left undefined.", "For an undefined period", "On undefined behaviour", "TypeError: Cannot read properties of undefined",
		"Fixed a crash when the total is NaN", `{"name": null, "tags": {"a": {"b": 1}}}`, "Nan and naan", "Invalid date? Tell us.",
		"Save 20%, or 30% on $50", "100% secure, 50%off, 10%discount", "5% to 10%s", "From $5 to US$10", "$AAPL rose", "Prices in $US", "Hi @reader", "Mail sales@Model.Example",
		"Call GET /users/{id} for more", "The set {a, b} and {x}", `Open %APPDATA%\shop`, "Dates look like %Y-%m-%d", "Smile :) or :wave:", "Hi :wave:", "Note: thanks",
		"[Shop] Your order [#123]", "See [[wiki]] pages", "Sign here: ________", "Really??? Yes???", "Password: k9%sQ{a}$xYz", "Votre code : 481516", "Bonjour !",
		"app.example.com", "mail.example.org", "mail.example.test", "auth.internal", "invoice.final.pdf", "messages.json", "com.example.shop", "v1.2.3", "Thanks.",
		"https://example.com/a%20b%d0%b4?q=100%25&d=%E2%80%93&s=%7B%22a%22%3A1%7D", "https://example.com/?$filter=a&$deep_link=b&sort=None",
		"Zinsen: null Prozent", "Roles are often undefined", "Password: Xk$aB_c9{z}%d", "Password: 4#{k}Zq", "20 %d'économie", "Middle name: None", "Hi @reader,",
		"Run `echo ${HOME}` to see it", "Write `{{name}}` in a template", `printf("%s", name);`, "$ export KEY=${KEY}",
	} {
		t.Run(line, func(t *testing.T) { expect(t, run(everywhere(line))) })
	}
}

func TestWordsInMarkup(t *testing.T) {
	const template, placeholder = "error unrendered_template HTML line 2", "error placeholder_value HTML line 2"
	const unnamed = "warning placeholder_value HTML line 2"
	for html, want := range map[string][]string{
		`<div style="display:none">Hi {{name}}</div>`:     {template},
		`<div style="display:none">Hi undefined</div>`:    {placeholder},
		`<title>{{ subject }}</title>`:                    {template},
		`<img src="https://example.com/a" alt="{{ a }}">`: {template},
		`Hi <%= name %>,`:                                 {template},
		`Hi <?php echo $name; ?>,`:                        {template, unnamed},
		`Hi &#123;&#123;name&#125;&#125;`:                 {template},
		`Your code: <code>{{ value }}</code>`:             {template},
		`Enter <code>{{otp}}</code> to go on`:             {template},
		`<pre>${code}</pre>`:                              {template},
		`Your code is <code>undefined</code>`:             {placeholder},
		`Hi <no value>,`:                                  {placeholder, unnamed},
		`Hi <b>None</b>,`:                                 {placeholder},
		`<table><tr><td>Total<td>NaN</table>`:             {placeholder},
		`Hi {{<b>name</b>}}`:                              {template},
		`Hi <b></b>, welcome`:                             {unnamed},

		`<style>@media (max-width:600px){.a{width:100%}}a{color}</style>`:                  nil,
		`<script type="application/ld+json">{"a":{"b":null},"t":"{search}"}</script>`:      nil,
		`<!--[if mso]><style>td{mso-x:0}</style>{{old}}<![endif]--><!-- {{ removed }} -->`: nil,
		`<?xml version="1.0"?><![if !mso]><o:p></o:p><![endif]>`:                           nil,
		`Write <code>{{name}}</code> in a template, or pass <code>null</code> to skip.`:    nil,
		"<pre>Hello {{name}},\nyou owe ${total}</pre>":                                     nil,
		`<pre><span>name</span>: <span>undefined</span></pre>`:                             nil,
		`The offer is <b>null</b> and void.`:                                               nil,
		`<table><tr><td>Gift wrap<td>None</table>`:                                         nil,
	} {
		t.Run(html, func(t *testing.T) { expect(t, run(withHTML("<p>This is the news of the week.</p>\n"+html)), want...) })
	}
}

func TestWordsInOtherPlaces(t *testing.T) {
	for name, tt := range map[string]struct {
		mail string
		want []string
	}{
		"a name in To":           {"To: undefined undefined <reader@example.com>\n" + withText("News"), []string{"error placeholder_value To header"}},
		"a mailbox called null":  {"Reply-To: null@example.com\n" + withText("News"), nil},
		"an attachment's name":   {"Content-Disposition: attachment; filename=\"invoice-{{id}}.txt\"\n" + withText("News"), []string{"error unrendered_template name of part 1"}},
		"a code on its own line": {withText("Your code is:\n\n    None"), []string{"error placeholder_value text line 3"}},
		"a fenced sample":        {withText("Try:\n```\nHi {{name}}\n```\nBye {{name}}"), []string{"error unrendered_template text line 5"}},
		"a quoted mail":          {withText("> Hi {{name}}\nThat is mended now."), nil},
		"wrapped prose":          {withText("The term was left\nundefined."), nil},
		"a whole mail in pre":    {withHTML("<pre>Hi {{name}},\nwelcome to the shop.</pre>"), []string{"error unrendered_template HTML line 1"}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, run(tt.mail), tt.want...) })
	}
}

func TestAFindingQuotesWhatItFound(t *testing.T) {
	got := run(withText("Hi {{first_name}}, welcome\nBye {{first_name}}"))
	if len(got) != 1 || got[0].Detail != `"{{first_name}}" was not rendered in the text: "Hi {{first_name}}, welcome".` {
		t.Errorf("got %+v", got)
	}
}

func TestManyWarningsDoNotCrowdOutAnError(t *testing.T) {
	var html strings.Builder
	for i := range 500 {
		html.WriteString(`<a href="//example.com/` + strings.Repeat("a", i) + `">More</a>`)
	}
	got := run(compose("News", "News", html.String()+`<a href="/last">Last</a>`))
	if len(got) > 2*maxPerGroup || got[0].Severity != Error || !strings.Contains(got[0].Detail, "/last") {
		t.Errorf("got %d findings, first %+v", len(got), got[0])
	}
}

func FuzzRun(f *testing.F) {
	f.Add("Hi {{name}}", "Code: None\nhttps://example.com/{{ a }} /a/b?token=1", `<style>a:hover{color:red;background:url(cid:a)}</style><a href="%7B%7Ba"><img src=cid:><code>null</code><!--[if mso]><v:a href=x>`)
	f.Fuzz(func(t *testing.T, subject, text, html string) {
		for _, finding := range run(compose(subject, text, html)) {
			if finding.Where == "" || len(finding.Detail) > 5000 {
				t.Errorf("got %+v", finding)
			}
		}
	})
}

func TestAnyMixOfSyntaxIsSurvived(t *testing.T) {
	pieces := strings.Split(`{{|}}|{|}|<%|%>|%|%7B|$|@|.|:|;|,|/|\|(|)|[|]|"|'|`+"`|\n|\xff| |é|null|None|Hi |code: |a|1|*|#|?token=|https://|cid:|url(|"+
		`<style>|</style>|@media |<p style="|<a href="|<img src="|">|</a>|<code>|</code>|<!--[if mso]>|-->|<no value>|<b>`, "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var text strings.Builder
		for range random.IntN(30) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		for _, finding := range run(compose(text.String(), text.String(), text.String())) {
			if !utf8.ValidString(finding.Detail) || !slices.Contains(Rules(), finding.Rule) {
				t.Errorf("%q gave %+v", text.String(), finding)
			}
		}
	}
}
