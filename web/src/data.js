// The data that src/render/page writes into the file, and how it is unpacked.

import { byId } from "#dom";

/** @import { Delta } from "#geometry" */

/**
 * @typedef {object} Index
 * @property {string} title
 * @property {string} subtitle
 * @property {string | null} warning
 * @property {Summary[]} functions
 * @property {RulePage[]} rules
 */

/**
 * @typedef {object} RulePage
 * @property {string} name
 * @property {string} llvm
 * @property {string} summary
 * @property {string} soundness
 * @property {string} availability
 * @property {string} picture
 * @property {string} before
 * @property {string} steps
 * @property {string} after
 */

/**
 * @typedef {object} Summary
 * @property {string} name
 * @property {string} demangled
 * @property {{ leaf: string, scope: string, variant: string }} title Short, and unlike any other.
 * @property {Note | null} note
 * @property {number} before Blocks.
 * @property {number} after
 * @property {number} steps
 * @property {Cause["kind"]} unit What `steps` counts.
 * @property {number | null} faults How many there are, if it is only shown as it is written.
 * @property {boolean} differs From opt, at the end or in some pass.
 */

/**
 * What no frame shows.
 * @typedef {object} Note
 * @property {"deleted" | "removed" | "new" | "only names differ" | "block order changed" | "parameters moved" | "two runs"} brief
 * @property {string} sentence
 */

/**
 * @typedef {object} FunctionData
 * @property {TimelineData} timeline
 * @property {{ agrees: boolean, sentence: string, timeline: TimelineData } | null} verdict
 * @property {Remark[]} remarks
 */

/**
 * @typedef {object} TimelineData
 * @property {CodeData[]} codes
 * @property {Name[]} names
 * @property {Source[]} sources
 * @property {[code: number, source: number | null][]} lines Edits refer to them by index.
 * @property {Frame[]} frames
 * @property {{ block: number, rule: string, sentence: string }[]} refusals
 * @property {Delta[]} codeLayout One per frame.
 * @property {Delta[]} namesLayout
 */

/**
 * @typedef {object} CodeData
 * @property {PieceData[]} pieces
 * @property {PieceData[][]} [rows] Unless it is one row as it stands.
 * @property {number} bare The same for codes that differ only in their labels.
 * @property {[label: string, value: string][]} [incoming] Of a phi.
 */

/** @typedef {string | [text: string, role: Role, name: number | null]} PieceData */
/** @typedef {"opcode" | "definition" | "use"} Role */

/**
 * @typedef {object} Name
 * @property {"block" | "value" | "global" | "register" | "virtual register" | "object"} kind
 * @property {string} spelling
 * @property {string} [demangled]
 */

/**
 * How one block has passed its work on to another.
 * @typedef {object} Descent
 * @property {number} from
 * @property {number} to
 * @property {"merged" | "bypassed" | "moved" | "selected"} way After the first two it is gone.
 * @property {string} [select]
 */

/**
 * @typedef {object} Frame
 * @property {Cause} cause
 * @property {number} entry
 * @property {Edit[]} edits
 * @property {number[]} removed
 * @property {boolean} changesGraph
 * @property {Descent[]} lineage
 * @property {Path | null} path
 */

/**
 * Where a run went.
 * @typedef {object} Path
 * @property {[id: number, visits: number][]} blocks
 * @property {[from: number, to: number][]} edges
 * @property {[id: number, outcome: string] | null} last
 */

/**
 * A block's new version: the old one's first `head` and last `tail` lines, with `lines` between.
 * @typedef {object} Edit
 * @property {number} id
 * @property {string} label
 * @property {number} head
 * @property {number} tail
 * @property {number[]} lines
 * @property {number[]} targets One per successor slot.
 * @property {string} title The label, shortened to fit.
 * @property {Arrow[]} arrows One per distinct target.
 * @property {boolean} fansOut
 * @property {Fault[]} [faults]
 */

/**
 * @typedef {object} Fault
 * @property {string} name Its kind, in words.
 * @property {number | null} instruction Its position in the block, or null for the label.
 * @property {number} line
 * @property {string} message
 * @property {string[]} rows The message as a card shows it.
 */

/**
 * @typedef {{ to: number, label: string[], isUnwind: boolean, isOnFaultPath?: boolean }} Arrow
 * @typedef {{ file: string, line: number, text: string | null }} Source
 * @typedef {{ kind: "snapshot", title: string } | Step | Pass | Leap} Cause
 */

/**
 * The last steps of a timeline that is too long, all taken at once.
 * @typedef {object} Leap
 * @property {"leap"} kind
 * @property {number} steps
 * @property {[rule: string, count: number][]} tally
 * @property {[word: string, count: number][]} flagged
 */

/**
 * @typedef {object} Step
 * @property {"step"} kind
 * @property {string} rule
 * @property {string} sentence
 * @property {number[]} matched
 * @property {string | null} unsound
 * @property {string[]} losses
 * @property {{verdict: "proved" | "unknown" | "refuted", sentence: string, paths: string[]}} [proof]
 * @property {boolean} forced
 */

/**
 * @typedef {object} Pass
 * @property {"pass"} kind
 * @property {string} name
 * @property {string} detail
 * @property {boolean} isMachineCode
 * @property {Remark[]} remarks
 * @property {TimelineData | null} steps
 * @property {[inner: number, outer: number][]} blockIds Which block of the steps is which here.
 * @property {string | null} differsFromOpt
 */

/**
 * @typedef {object} Remark
 * @property {"passed" | "missed" | "analysis"} kind
 * @property {string} pass
 * @property {string} message
 * @property {number | null} block
 * @property {Source | null} source
 */

/** @returns {Promise<Index>} */
export const readIndex = () => unpack("index");

/** @type {(number: number) => Promise<FunctionData>} */
export const readFunction = (number) => unpack(`function-${number}`);

/**
 * Each piece is JSON, deflated and in Base64, and stays so until it is looked at.
 * @param {string} id
 */
function unpack(id) {
  const binary = atob(byId(id).textContent ?? "");
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(inflated).json();
}
