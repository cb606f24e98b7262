// The server draws every view. These modules put its pieces in place, and add what only a browser can do.
import { startActions } from "./actions.js";
import { $ } from "./dom.js";
import { startImport } from "./import.js";
import { startKeys } from "./keys.js";
import { startList } from "./list.js";
import { startLive } from "./live.js";
import { startNavigation } from "./navigation.js";
import { startPreferences } from "./preferences.js";
import { adopt } from "./server.js";

startPreferences();
adopt(document.body);
if ($("#list")) startList();
startNavigation();
startActions();
startKeys();
startImport();
startLive();
$(".row:has([aria-current])")?.scrollIntoView({ block: "nearest" });
