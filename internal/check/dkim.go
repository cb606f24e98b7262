package check

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/emersion/go-msgauth/dkim"

	"github.com/catcher-mail/catcher/internal/message"
)

const (
	signatureHeader = "DKIM-Signature"
	maxSignatures   = 5
)

func (keys Keys) lookUp(name string) ([]string, error) {
	for _, key := range keys {
		if strings.EqualFold(key.name, name) {
			return []string{key.record}, nil
		}
	}
	return nil, errors.New("none was given")
}

func (keys Keys) has(name string) bool {
	_, err := keys.lookUp(name)
	return err == nil
}

// haveKeyForSite reports whether a key could sign for this domain under DMARC's relaxed alignment.
func (keys Keys) haveKeyForSite(domain string) bool {
	return slices.ContainsFunc(keys, func(key Key) bool {
		_, keyDomain, _ := strings.Cut(key.name, keyLabel)
		return siteOf(keyDomain) == siteOf(strings.ToLower(domain))
	})
}

func (c *checker) checkDKIM(keys Keys) {
	at := inHeader(signatureHeader)
	signatures := c.Parsed.Values(signatureHeader)
	if len(signatures) == 0 {
		if author := c.authorDomain(); keys.haveKeyForSite(author) {
			c.add(dkimRule, Warning, at, "", "The mail is not signed, though --dkim-key has a key for %s.", author)
		}
		return
	}
	// Without LookupTXT, the library would ask DNS.
	options := &dkim.VerifyOptions{LookupTXT: keys.lookUp, MaxVerifications: maxSignatures}
	results, err := dkim.VerifyWithOptions(bytes.NewReader(c.Raw), options)
	if errors.Is(err, dkim.ErrTooManySignatures) {
		c.add(dkimRule, Info, at, "", "Only the first %d of %d signatures were checked.", maxSignatures, len(signatures))
	} else if err != nil {
		c.add(dkimRule, Error, at, "", "The signature cannot be checked: %.200v.", err)
		return
	}
	anyIsValid := slices.ContainsFunc(results, func(result *dkim.Verification) bool { return result.Err == nil })
	for i := range min(len(results), len(signatures)) {
		c.reportSignature(signatures[i], results[i].Err, keys, anyIsValid)
	}
}

func (c *checker) reportSignature(signature string, failure error, keys Keys, anyIsValid bool) {
	domain := signatureTag(signature, "d")
	name := signatureTag(signature, "s") + keyLabel + domain
	report := func(severity Severity, outcome string) {
		c.add(dkimRule, severity, inHeader(signatureHeader), name, "The signature by %.200s %s.", name, outcome)
	}
	author := c.authorDomain()
	switch {
	case failure == nil && siteOf(strings.ToLower(domain)) != siteOf(author):
		report(Info, fmt.Sprintf("is valid, but does not count for DMARC, since the mail is from %.200s", author))
	case failure == nil:
		report(Info, "is valid")
	case keys.has(name) || domain == "":
		report(Error, fmt.Sprintf("fails: %.200s", strings.TrimPrefix(failure.Error(), "dkim: ")))
	case keys.haveKeyForSite(domain) && !anyIsValid:
		report(Warning, "was not checked: --dkim-key has keys for that domain, but not this one")
	default:
		report(Info, "was not checked: give its key with --dkim-key")
	}
}

func (c *checker) authorDomain() string {
	if c.Parsed.From == nil {
		return ""
	}
	_, domain := message.SplitAddress(c.Parsed.From.Address)
	return strings.ToLower(domain)
}

// signatureTag is needed because the library does not say which selector it read.
func signatureTag(signature, name string) string {
	for tag := range strings.SplitSeq(strings.Join(strings.Fields(signature), ""), ";") {
		if value, found := strings.CutPrefix(tag, name+"="); found {
			return value
		}
	}
	return ""
}
