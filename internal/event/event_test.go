package event

import (
	"reflect"
	"testing"

	"github.com/catcher-mail/catcher/internal/wake"
)

func TestAReaderGetsEachEventOnceOrAResync(t *testing.T) {
	log := NewLog(&wake.Hub{}, wake.TopicEvents)
	log.AnnounceRun("")
	log.AnnounceMail(Deleted, nil)
	log.AnnounceRun("ci")
	log.AnnounceMail(Deleted, make([]string, MaxIDs+1))
	events, seen := log.Since(0)
	if want := []Event{{Type: Run, Run: "ci"}, {Type: Resync}}; !reflect.DeepEqual(events, want) {
		t.Errorf("got %+v", events)
	}
	for range keptEvents {
		log.AnnounceRun("ci")
	}
	if events, _ := log.Since(seen); len(events) != keptEvents {
		t.Errorf("a reader that kept up got %d events", len(events))
	}
	if events, _ := log.Since(seen - 1); !reflect.DeepEqual(events, []Event{{Type: Resync}}) {
		t.Errorf("a reader that fell behind got %d events", len(events))
	}
}
