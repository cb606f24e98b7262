package check

import (
	"strings"

	"github.com/catcher-mail/catcher/internal/chars"
)

const (
	identifier = `[\pL_][\pL\d_]*`
	namePath   = identifier + `(?:(?:\.|->)` + identifier + `)*`
)

// templatePatterns finds template syntax. Patterns with the same first byte are tried in this order.
func templatePatterns() []pattern {
	const bladeDirective = `(?:if|elseif|unless|foreach|isset|lang|include|yield|section|extends|component)`
	const fillInWords = `(?:first|last|full|user|customer|company|recipient|your|insert)[ _]?(?:name|link|code|url)`
	return []pattern{
		// Handlebars, Jinja, Liquid, Go, Blade; closed or left open
		{"{{", `\{?[^{}]*\}\}\}?| ?[.#/]?` + namePath, always},
		// Jinja, Liquid, Twig
		{"{%", `-?\s*[a-z][^%]*%\}`, always},
		// their comments; Svelte, Qute
		{"{#", ` [^#]*#\}|(?:if|each|for)\b[^}]*\}`, always},
		// Blade; Salesforce
		{"{!", `![^!]*!!\}|` + namePath + `\}`, always},
		// PHP, Smarty
		{"{$", namePath + `(?:\|[^{}]*)?\}`, always},
		{"<?", `(?:php\b|=)(?:(?s).*?\?>)?`, always},
		// ERB, EJS, JSP
		{"<%", `(?s).*?%>`, always},
		// FreeMarker
		{"<#", `(?:if|list|assign|else|import)\b[^>]*>`, always},
		// JavaScript, shell, FreeMarker, Thymeleaf
		{"${", `\s*[\pL_#(][^{}\n]*\}`, always},
		// Velocity
		{"$!{", namePath + `\}`, always},
		// Ruby, Elixir, Pug, Gettext
		{"#{", `[\pL_@][^{}\n]*\}`, always},
		{"%{", namePath + `\}`, always},
		{"%<", identifier + `>[-\d.]*[sdf]`, always},
		// Mailchimp
		{"*|", `[A-Z][\w: =!<>-]*\|\*`, always},
		// Template Toolkit
		{"[%", `[- ][^%]*%\]`, always},
		// Python
		{"%(", identifier + `\)[-\d.]*[sdfr]`, always},
		// Marketing Cloud
		{"%%", `[\pL_=][\w .()=]*%%`, ifStandsApart},
		// Mailgun, Symfony
		{"%", `recipient[\w.]*%|[a-z]+(?:[_.][a-z]+)+%`, always},
		// Firebase, ActiveCampaign
		{"%", `[A-Za-z]{3,}(?:[_-][A-Za-z]+)*%`, ifStandsApart},
		// printf
		{"%", `(?:\d\$)?(?:[sdv@]|\.\df|0\dd|l{1,2}d)`, judgePrintfVerb},
		// Razor and Blade. After a word, the @ is that of a mail address.
		{"@", `(?:Model|ViewBag|Html|Url)\.[A-Z][\w.]*\w|ViewData\["\w+"\]|\(Model\.[^)]*\)`, ifStartsWord},
		{"@", bladeDirective + ` ?\([^\n]*\)`, ifStartsWord},
		{"@", `end(?:if|unless|foreach|isset|section|component)\b`, ifStartsWord},
		{"@", `[a-z]\w*\.[A-Z]\w+`, ifStandsForValue},
		// Python, .NET, ICU
		{"{", `(?:\d\d?|` + namePath + `)(?::[^{}\s]+)?\}`, judgeFormatField},
		{"{", identifier + `, *(?:plural|select|number|date)\b`, judgeFormatField},
		// Python, Rust, SLF4J
		{"{}", ``, ifStandsForValue},
		// Thymeleaf, merge tags
		{"[[", ` ?` + namePath + ` ?\]\]`, judgeVariable},
		// PHP, Velocity, Kotlin
		{"$", namePath, judgeVariable},
		// Laravel's translations, route patterns
		{":", `[a-z][a-zA-Z_]+`, ifStandsForValue},
		// SendGrid
		{"-", `[a-zA-Z_]+-`, ifStandsForValue},
		// a word processor's merge field
		{"<<", identifier + `>>`, ifStandsForValue},
		// blanks for a person to fill in
		{"[", `(?i)` + fillInWords + `(?: here)?\]`, judgeBlank},
		{"[", `(?i)name\]`, ifStandsForValue},
		{"__", `[A-Z]+(?:_[A-Z]+)*__`, judgeBlank},
	}
}

func ifStandsApart(m match) Severity {
	if m.isURL || m.isInWrittenURL() {
		return errorIf(m.isURLValue() || m.isAlone())
	}
	isWindowsPath := m.precedes(`\`) // as in %APPDATA%\app
	return errorIf(m.isWord() && !isWindowsPath)
}

func judgePrintfVerb(m match) Severity {
	line := m.before + m.after
	isDateFormat := strings.Contains(line, "%Y") || strings.Contains(line, "%m")
	isElision := m.text == "%d" && m.precedes("'’") // French, as in 20 %d'économie
	if (isDateFormat || isElision) && !m.isURL {
		return noFault
	}
	return ifStandsApart(m)
}

func judgeFormatField(m match) Severity {
	isOneLetter := len(m.text) == len("{x}") && !chars.IsDigit(m.text[1])
	switch {
	case m.isURL:
		return errorIf(m.startsWord())
	case !m.startsWord() || m.follows(`\^])}`):
		return noFault // TeX, regular expressions
	case m.follows("/"):
		return noFault // a route, as in GET /users/{id}; a link's own is found as part of the link
	case isOneLetter:
		return errorIf(m.standsForValue())
	}
	return Error
}

var compoundName = lazyRegexp(`^\W+[a-z]+(?:[A-Z]|[_.][a-zA-Z]|->)`)

// judgeVariable judges syntax that prose has too, as in $AAPL or [[wiki]].
func judgeVariable(m match) Severity {
	if m.isURL {
		// OData has path segments such as $value and $metadata, and API gateways have $default.
		isShortSegment := m.before != "" && len(m.text) <= len("$value")
		isKnownSegment := m.text == "$metadata" || m.text == "$default"
		return errorIf(m.isURLValue() && !isShortSegment && !isKnownSegment)
	}
	mayBePassword := strings.ContainsAny(m.text, "0123456789") || m.follows("!#$%&*+?@^_{}~")
	if !m.isWord() || m.isInWrittenURL() || mayBePassword {
		return noFault
	}
	mayBeCurrency := len(m.text) <= len("$US")
	return errorIf(m.standsForValue() && !mayBeCurrency || compoundName().MatchString(m.text))
}

// ifStandsForValue judges syntax so common in prose that it is a fault only where a value belongs.
func ifStandsForValue(m match) Severity {
	if m.isURL {
		isParameter := m.text == "{}" || routeParameters.foundIn(m.text)
		return errorIf(isParameter && m.follows("/") && m.isURLValue())
	}
	isEmoji := m.precedes(":") // as in :wave:
	return errorIf(m.follows(" ") && m.isWord() && !isEmoji && m.standsForValue())
}

func judgeBlank(m match) Severity {
	if m.isURL {
		return errorIf(m.isURLValue())
	}
	if m.standsForValue() {
		return Error
	}
	hasSeveralWords := strings.Contains(strings.Trim(m.text, "_"), "_")
	return warningIf(m.isWord() && hasSeveralWords)
}
