package check

import (
	"bytes"
	"errors"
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

// coverSite reports whether there is a key that could sign for this domain under DMARC's relaxed alignment.
func (keys Keys) coverSite(domain string) bool {
	return slices.ContainsFunc(keys, func(key Key) bool {
		_, keyDomain, _ := strings.Cut(key.name, keyLabel)
		return siteOf(keyDomain) == siteOf(strings.ToLower(domain))
	})
}

func (c *checker) checkDKIM(keys Keys) {
	at, signatures, author := inHeader(signatureHeader), c.Parsed.Values(signatureHeader), c.authorDomain()
	if len(signatures) == 0 {
		if keys.coverSite(author) {
			c.add(dkimRule, Warning, at, "", "The mail is not signed, though --dkim-key has a key for %s.", author)
		}
		return
	}
	// Without LookupTXT, the library would ask DNS.
	results, err := dkim.VerifyWithOptions(bytes.NewReader(c.Raw), &dkim.VerifyOptions{LookupTXT: keys.lookUp, MaxVerifications: maxSignatures})
	if errors.Is(err, dkim.ErrTooManySignatures) {
		c.add(dkimRule, Info, at, "", "Only the first %d of %d signatures were checked.", maxSignatures, len(signatures))
	} else if err != nil {
		c.add(dkimRule, Error, at, "", "The signature cannot be checked: %.200v.", err)
		return
	}
	for i, result := range results[:min(len(results), len(signatures))] {
		domain := signatureTag(signatures[i], "d")
		name := signatureTag(signatures[i], "s") + keyLabel + domain
		switch {
		case result.Err == nil && siteOf(strings.ToLower(domain)) != siteOf(author):
			c.add(dkimRule, Info, at, name, "The signature by %.200s is valid, but does not count for DMARC, since the mail is from %.200s.", name, author)
		case result.Err == nil:
			c.add(dkimRule, Info, at, name, "The signature by %.200s is valid.", name)
		case keys.has(name) || domain == "":
			c.add(dkimRule, Error, at, name, "The signature by %.200s fails: %.200s.", name, strings.TrimPrefix(result.Err.Error(), "dkim: "))
		case keys.coverSite(domain) && !slices.ContainsFunc(results, func(other *dkim.Verification) bool { return other.Err == nil }):
			c.add(dkimRule, Warning, at, name, "The signature by %.200s was not checked: --dkim-key has keys for that domain, but not this one.", name)
		default:
			c.add(dkimRule, Info, at, name, "The signature by %.200s was not checked: give its key with --dkim-key.", name)
		}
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
