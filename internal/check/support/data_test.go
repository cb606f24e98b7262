package support

import (
	"slices"
	"strings"
	"testing"
)

// New data may rename a feature, which would then never be reported.
func TestTheDataHasEverySlugThatIsNamed(t *testing.T) {
	slugs := slices.Clone(harmlessSlugs)
	for _, group := range propertyGroups {
		slugs = append(slugs, group.slug)
	}
	for _, slug := range valueSlugs {
		slugs = append(slugs, slug)
	}
	for _, kind := range selectorKinds {
		slugs = append(slugs, "css-selector-"+kind)
	}
	for _, slug := range slugs {
		if !isKnown(slug) {
			t.Errorf("there is no data for %s", slug)
		}
	}
}

func TestTheLicenceGivesTheDataDate(t *testing.T) {
	if !strings.Contains(Licence, "dated "+caniemail().Date) {
		t.Errorf("LICENSE.caniemail does not say dated %s", caniemail().Date)
	}
}
