package folder_test

import (
	"slices"
	"testing"

	"github.com/catcher-mail/catcher/internal/folder"
	"github.com/catcher-mail/catcher/internal/match"
	"github.com/catcher-mail/catcher/internal/service"
	"github.com/catcher-mail/catcher/internal/service/servicetest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, services *service.Set, name string) *folder.Folder {
	t.Helper()
	f, err := services.Folders.Open(folder.AccountOf(name))
	check(t, err)
	return f
}

func TestEachAccountHasItsOwnMailAndFlags(t *testing.T) {
	services := servicetest.New(t)
	servicetest.Deliver(t, services, "\n", "a@example.com")
	servicetest.Deliver(t, services, "\n", "a@example.com", "b@example.com")
	writer, watcher := open(t, services, "a@example.com"), open(t, services, "A@example.com")
	check(t, writer.Change(t.Context(), []int{0, 1}, func(e folder.Entry) folder.Entry {
		return folder.Entry{Seq: e.Seq, Flags: `\Seen`, Removed: e.Seq == 1}
	}))

	if flagged, err := watcher.Refresh(); err != nil || !slices.Equal(flagged, []int64{2}) || !slices.Equal(watcher.Compact(), []int{0}) {
		t.Errorf("the account's other client has %+v, and was told of %v, %v", watcher.Entries, flagged, err)
	}
	for name, want := range map[string][]folder.Entry{
		"a@example.com": {{Seq: 2, Flags: `\Seen`}}, "b@example.com": {{Seq: 2}}, "anyone": {{Seq: 1}, {Seq: 2}},
	} {
		if got := entriesOf(open(t, services, name)); !slices.Equal(got, want) {
			t.Errorf("%s has %+v, want %+v", name, got, want)
		}
	}
}

func TestDeletedMailKeepsItsIndexUntilCompact(t *testing.T) {
	services := servicetest.New(t)
	servicetest.Deliver(t, services, "Subject: old\n\n")
	f := open(t, services, "anyone")
	check(t, services.Mail.DeleteAll(t.Context(), "a test"))
	servicetest.Deliver(t, services, "Subject: new\n\n")
	_, err := f.Refresh()
	check(t, err)

	sizes, err := f.Sizes()
	check(t, err)
	found, err := f.Narrow(t.Context(), []int{0, 1}, match.Subject.Includes("new"))
	check(t, err)
	if !slices.Equal(entriesOf(f), []folder.Entry{{Seq: 1, Removed: true}, {Seq: 2}}) || !slices.Equal(sizes, []int64{0, 16}) || !slices.Equal(found, []int{1}) {
		t.Errorf("entries %+v, sizes %v, found %v", f.Entries, sizes, found)
	}
}

func entriesOf(f *folder.Folder) (entries []folder.Entry) {
	for _, entry := range f.Entries.All() {
		entries = append(entries, entry)
	}
	return entries
}
