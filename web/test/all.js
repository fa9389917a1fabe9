// One process, so that Chromium starts once.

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
