// One process, so that Chromium starts once.

import "./steps.js";
import "./exploring.js";
import "./inputs.js";
import "./passes.js";
import "./faults.js";
