//! Functions as plain, owned Rust values, with a petgraph graph for their control flow.
//!
//! - Edges live in the graph alone, one per successor slot. Terminators hold no labels.
//! - Blocks, instructions, predecessors and uses all have an explicit order, because LLVM's
//!   results depend on it. Predecessors and uses come newest first, as in LLVM.
//! - Ids are never reused, so they mean the same block or instruction in every step of a trace.
//! - Every change is an [`Edit`]. [`Function`]'s editing methods are made of them, and keep
//!   edges, phis and uses in step.

mod attrs;
mod call;
mod cfg;
mod chain;
mod data_layout;
mod deprecated;

mod edit;

mod expression;
mod facts;
mod function;
mod global;
mod ids;
mod inst;
mod int;
mod listing;
mod metadata;
mod name;
mod nodes;
mod op;
mod phi;
mod print;
mod public;
mod query;
mod read;

mod types;
mod use_list;
mod value;
mod verify;
mod visit;

pub use attrs::{Attr, Attrs};
pub use call::{Bundle, Call, CallSite, Tail};
pub use cfg::Slot;
pub use data_layout::DataLayout;
pub use edit::{Edit, EditCount, EditingStyle, Fate, Place};
pub use facts::{Definition, ModuleFacts};
pub use function::{Argument, Function, Use, UseListOrder};
pub use global::{Addition, Global, GlobalKind};
pub use ids::{BlockId, InstId};
pub use inst::{Inst, Record};
pub use int::Int;
pub use metadata::{Attachments, Location, Metadata, Weights};
pub use name::Name;
pub use op::{Access, BinaryOp, CastOp, FLOAT_PREDICATES, Flags, Op, OtherOp, Predicate};
pub use print::{LARGE, Printer};
pub use public::Opcode;
pub use read::{Reader, block_addresses};
pub use types::{FloatType, FunctionType, Type};
pub use value::{Constant, Value};
pub use verify::Verifier;
