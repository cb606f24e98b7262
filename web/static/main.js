// The server draws every view. These modules put its pieces in place, and add what only a browser can do.
import { startActions } from "./actions.js";
import { $ } from "./dom.js";
import { startFrameFocus } from "./frame-focus.js";
import { startImport } from "./import.js";
import { startKeys } from "./keys.js";
import { startList } from "./list.js";
import { startLive } from "./live.js";
import { startNavigation } from "./navigation.js";
import { startPane } from "./pane.js";
import { startPreferences } from "./preferences.js";
import { refreshList, startRefresh } from "./refresh.js";
import { startRepeatGuard } from "./repeats.js";
import { startSelection } from "./selection.js";
import { adopt } from "./server.js";
import { startTimes } from "./times.js";

startPreferences();
adopt(document.body);
startTimes();
startRepeatGuard();
if ($("#list")) {
  startSelection();
  startList(refreshList);
}
startPane();
startRefresh();
startNavigation();
startActions();
startKeys();
startFrameFocus();
startImport();
startLive();
$(".row:has([aria-current])")?.scrollIntoView({ block: "nearest" });
