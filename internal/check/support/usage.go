package support

import (
	"maps"
	"slices"
	"strings"
)

// Usage gathers the features that one mail's HTML uses. The zero value is ready.
type Usage struct {
	uses         map[string]*use
	inlineStyles map[string][]string // the slugs of each style attribute, since mail repeats a few on every row
}

type use struct{ line, count int }

// record takes any guess at a slug, and keeps those that there is data for.
func (u *Usage) record(line int, slugs ...string) {
	if u.uses == nil {
		u.uses = map[string]*use{}
	}
	for _, slug := range slugs {
		if known := u.uses[slug]; known != nil {
			known.count++
		} else if isKnown(slug) {
			u.uses[slug] = &use{line, 1}
		}
	}
}

// Report looks up what was gathered.
func (u *Usage) Report() ClientSupport {
	report := ClientSupport{DataDate: caniemail().Date, Clients: []Client{}, Features: []Feature{}}
	if len(u.uses) > 0 {
		report.Clients = slices.Clone(caniemail().Clients)
	}
	for _, slug := range slices.Sorted(maps.Keys(u.uses)) {
		feature := u.describe(slug, report.Clients)
		if len(feature.Unsupported)+len(feature.Partial) > 0 {
			report.Features = append(report.Features, feature)
		}
	}
	sortByImpact(report.Features, report.Clients)
	return report
}

// describe returns the feature with this slug, and adds it to the counts of each client.
func (u *Usage) describe(slug string, clients []Client) Feature {
	tests := caniemail().Features[slug]
	feature := Feature{
		Name:        tests.Title,
		URL:         "https://www.caniemail.com/features/" + slug + "/",
		Line:        u.uses[slug].line,
		Uses:        u.uses[slug].count,
		Harmless:    slices.Contains(harmlessSlugs, slug),
		Unsupported: []string{},
		Partial:     []string{},
		Notes:       []Note{},
	}
	clientsByNote := map[string][]string{}
	for i, result := range tests.Results {
		client := &clients[i]
		switch result[0] {
		case 'y':
			client.Supported++
			feature.Supported = append(feature.Supported, client.Name)
			continue
		case 'a':
			client.Partial++
			feature.Partial = append(feature.Partial, client.Name)
		case 'n':
			client.Unsupported++
			feature.Unsupported = append(feature.Unsupported, client.Name)
		}
		for _, number := range strings.Split(result, " #")[1:] {
			clientsByNote[number] = append(clientsByNote[number], client.Name)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(clientsByNote)) {
		if text := tests.Notes[number]; text != "" {
			feature.Notes = append(feature.Notes, Note{text, clientsByNote[number]})
		}
	}
	return feature
}
