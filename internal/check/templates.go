package check

import (
	"strings"

	"golang.org/x/net/publicsuffix"
)

const (
	identifier = `[\pL_][\pL\d_]*`
	namePath   = identifier + `(?:(?:\.|->)` + identifier + `)*`
)

func templatePatterns() []pattern {
	return []pattern{
		{"{{", `\{?[^{}]*\}\}\}?| ?[.#/]?` + namePath, always},                                             // Handlebars, Jinja, Liquid, Go, Blade; or left open
		{"{%", `-?\s*[a-z][^%]*%\}`, always},                                                               // Jinja, Liquid, Twig
		{"{#", ` [^#]*#\}|(?:if|each|for)\b[^}]*\}`, always},                                               // their comments; Svelte, Qute
		{"{!", `![^!]*!!\}|` + namePath + `\}`, always},                                                    // Blade; Salesforce
		{"{$", namePath + `(?:\|[^{}]*)?\}`, always},                                                       // PHP, Smarty
		{"<%", `(?s).*?%>`, always},                                                                        // ERB, EJS, JSP
		{"<?", `(?:php\b|=)(?:(?s).*?\?>)?`, always},                                                       // PHP
		{"<#", `(?:if|list|assign|else|import)\b[^>]*>`, always},                                           // FreeMarker
		{"${", `\s*[\pL_#(][^{}\n]*\}`, always},                                                            // JavaScript, shell, FreeMarker, Thymeleaf
		{"$!{", namePath + `\}`, always},                                                                   // Velocity
		{"#{", `[\pL_@][^{}\n]*\}`, always},                                                                // Ruby, Elixir, Pug
		{"%{", namePath + `\}`, always},                                                                    // Ruby's I18n, Gettext
		{"*|", `[A-Z][\w: =!<>-]*\|\*`, always},                                                            // Mailchimp
		{"[%", `[- ][^%]*%\]`, always},                                                                     // Template Toolkit
		{"%(", identifier + `\)[-\d.]*[sdfr]`, always},                                                     // Python
		{"%<", identifier + `>[-\d.]*[sdf]`, always},                                                       // Ruby
		{"%%", `[\pL_=][\w .()=]*%%`, standsApart},                                                         // Marketing Cloud
		{"%", `recipient[\w.]*%|[a-z]+(?:[_.][a-z]+)+%`, always},                                           // Mailgun, Symfony
		{"%", `[A-Za-z]{3,}(?:[_-][A-Za-z]+)*%`, standsApart},                                              // Firebase, ActiveCampaign
		{"%", `(?:\d\$)?(?:[sdv@]|\.\df|0\dd|l{1,2}d)`, isPrintfVerb},                                      // printf
		{"@", `(?:Model|ViewBag|Html|Url)\.[A-Z][\w.]*\w|ViewData\["\w+"\]|\(Model\.[^)]*\)`, isNoAddress}, // Razor
		{"@", `(?:if|elseif|unless|foreach|isset|lang|include|yield|section|extends|component) ?\([^\n]*\)`, isNoAddress},       // Blade, Razor
		{"@", `end(?:if|unless|foreach|isset|section|component)\b`, isNoAddress},                                                // Blade
		{"{", `(?:\d\d?|` + namePath + `)(?::[^{}\s]+)?\}|` + identifier + `, *(?:plural|select|number|date)\b`, isFormatField}, // Python, .NET, ICU
		{"{}", ``, isValueOnly},                        // Python, Rust, SLF4J
		{"[[", ` ?` + namePath + ` ?\]\]`, isVariable}, // Thymeleaf, merge tags
		{"$", namePath, isVariable},                    // PHP, Velocity, Kotlin
		{":", `[a-z][a-zA-Z_]+`, isValueOnly},          // Laravel's translations, route patterns
		{"[", `(?i)(?:first|last|full|user|customer|company|recipient|your|insert)[ _]?(?:name|link|code|url)(?: here)?\]`, isGap}, // for a person to fill in
		{"[", `(?i)name\]`, isValueOnly},
		{"<<", identifier + `>>`, isValueOnly},   // a word processor's merge field
		{"-", `[a-zA-Z_]+-`, isValueOnly},        // SendGrid
		{"@", `[a-z]\w*\.[A-Z]\w+`, isValueOnly}, // Razor, with a local variable
		{"__", `[A-Z]+(?:_[A-Z]+)*__`, isGap},
	}
}

func standsApart(s spot) Severity {
	if s.inLink || inURL(s) {
		return errorIf(s.isURLValue() || s.isAlone())
	}
	return errorIf(s.isWord() && !strings.HasPrefix(s.after, `\`)) // as in %APPDATA%\app
}

func inURL(s spot) bool {
	return !strings.HasSuffix(s.before, " ") && strings.Contains(lastWord(s.before), "://")
}

func isPrintfVerb(s spot) Severity {
	isDateFormat := strings.Contains(s.before+s.after, "%Y") || strings.Contains(s.before+s.after, "%m")
	isElision := s.text == "%d" && strings.ContainsRune("'’", firstRune(s.after)) // French, as in 20 %d'économie
	if (isDateFormat || isElision) && !s.inLink {
		return ""
	}
	return standsApart(s)
}

func isNoAddress(s spot) Severity { return errorIf(!isWordPart(lastRune(s.before))) }

func isFormatField(s spot) Severity {
	switch {
	case s.inLink:
		return errorIf(!isWordPart(lastRune(s.before)))
	case isWordPart(lastRune(s.before)) || strings.ContainsRune(`\^])}`, lastRune(s.before)): // TeX, regular expressions
		return ""
	case strings.HasSuffix(s.before, "/"):
		return "" // a route, as in GET /users/{id}; a link's own is found as part of the link
	case len(s.text) == len("{x}") && s.text[1] > '9':
		return errorIf(s.holdsValue())
	}
	return Error
}

// isVariable judges syntax that prose has too, as in $AAPL or [[wiki]].
func isVariable(s spot) Severity {
	if s.inLink {
		return errorIf(s.isURLValue() && (s.before == "" || len(s.text) > len("$value")) && !isOneOf(s.text, "$metadata $default"))
	}
	mayBePassword := strings.ContainsAny(s.text, "0123456789") || strings.ContainsRune("!#$%&*+?@^_{}~", lastRune(s.before))
	if !s.isWord() || inURL(s) || mayBePassword {
		return ""
	}
	return errorIf(s.holdsValue() && len(s.text) > len("$US") || compoundName().MatchString(s.text))
}

var compoundName = lazy(`^\W+[a-z]+(?:[A-Z]|[_.][a-zA-Z]|->)`)

// isValueOnly judges syntax so slight that only its place gives it away.
func isValueOnly(s spot) Severity {
	if s.inLink {
		return errorIf(strings.HasSuffix(s.before, "/") && s.isURLValue() && (s.text == "{}" || hasOneOf(s.text, "id token code key uuid slug")))
	}
	isEmoji := strings.HasPrefix(s.after, ":") // as in :wave:
	return errorIf(strings.HasSuffix(s.before, " ") && s.isWord() && !isEmoji && s.holdsValue())
}

func isGap(s spot) Severity {
	if s.inLink {
		return errorIf(s.isURLValue())
	}
	if s.holdsValue() {
		return Error
	}
	return warningIf(s.isWord() && strings.Contains(strings.Trim(s.text, "_"), "_"))
}

func translationPatterns() []pattern {
	const key = `:? ["']?[\w-]+(?:\.[\w-]+)+`
	return []pattern{
		{"translation missing", key, always}, // Rails, Shopify
		{"Translation missing", key + `|\. Options considered`, always},
		{"Missing translation", key, always},
		{"MISSING_", `TRANSLATION|MESSAGE`, always},
		{"[missing ", `["{][^\]\n]*(?:translation|value)\]`, always}, // i18n-js
		{"??", `\??\w+(?:\.[\w-]+)+\?\?\??`, always},                 // Thymeleaf, JSF
		{".", `[\w.-]*\w`, isTranslationKey},
	}
}

// These are the first and last parts of a key such as emails.welcome.subject.
const (
	keyStarts = "email emails mail mails mailer mailers notification notifications messages auth common"
	keyEnds   = "subject title heading headline greeting salutation body intro outro footer button cta preheader label"
)

var dottedKey = lazy(`^[a-zA-Z][\w-]*(?:(?:::|:|\.)[a-zA-Z][\w-]*)+$`)

// isTranslationKey finds a line that is nothing but a key, which most libraries print when they lack its text.
func isTranslationKey(s spot) Severity {
	key := strings.TrimSpace(s.before) + s.text
	if s.inLink || strings.Contains(key, " ") || strings.Trim(s.after, " ,") != "" || !dottedKey().MatchString(key) {
		return ""
	}
	first, _, _ := strings.Cut(key, ".")
	last := key[strings.LastIndexByte(key, '.')+1:]
	if _, isHost := publicsuffix.PublicSuffix(strings.ToLower(last)); isHost || isOneOf(last, "test local localhost example internal") {
		return ""
	}
	const longestExtension = 4 // of a file's name
	return errorIf(hasOneOf(last, keyEnds) || hasOneOf(first, keyStarts) && len(last) > longestExtension)
}
