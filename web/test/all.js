// One process, so that the browser starts once.

import "./steps.js";
import "./exploring.js";
import "./inputs.js";
import "./passes.js";
import "./faults.js";
import "./truth.js";
import "./place.js";
import "./links.js";
import "./structure.js";
import "./large.js";
import "./touch.js";
import "./saved.js";
import "./why.js";
import "./watch.js";
import "./access.js";
