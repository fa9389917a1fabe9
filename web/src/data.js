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
 * @property {number} before Blocks.
 * @property {number} after
 * @property {number} steps
 * @property {Cause["kind"]} unit What `steps` counts.
 * @property {number | null} faults How many there are, if it is only shown as it is written.
 * @property {boolean} differs From opt, at the end or in some pass.
 */

/**
 * @typedef {object} FunctionData
 * @property {TimelineData} timeline
 * @property {{ agrees: boolean, sentence: string, timeline: TimelineData } | null} verdict
 * @property {Remark[]} remarks
 */

/**
 * @typedef {object} TimelineData
 * @property {[code: string, rows: string[]][]} codes No rows if the code is one row as it stands.
 * @property {Source[]} sources
 * @property {[code: number, source: number | null][]} lines Edits refer to them by index.
 * @property {{ cause: Cause, entry: number, edits: Edit[], removed: number[] }[]} frames
 * @property {{ block: number, rule: string, sentence: string }[]} refusals
 * @property {Delta[]} codeLayout One per frame.
 * @property {Delta[]} namesLayout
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
 * @typedef {{ code: string, rows: string[], source: Source | undefined }} Line
 * @typedef {{ kind: "snapshot", title: string } | Step | Pass} Cause
 */

/**
 * @typedef {object} Step
 * @property {"step"} kind
 * @property {string} rule
 * @property {string} sentence
 * @property {number[]} matched
 * @property {[from: number, into: number][]} merged
 * @property {[from: number, to: number][]} bypassed
 * @property {string | null} unsound
 * @property {string[]} losses
 */

/**
 * @typedef {object} Pass
 * @property {"pass"} kind
 * @property {string} name
 * @property {string} detail
 * @property {boolean} isMachineCode
 * @property {Remark[]} remarks
 * @property {TimelineData | null} steps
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
