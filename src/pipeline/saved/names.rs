//! Dumps name a pass by its class, and pipelines by a shorter name.

/// Names that are the class in small letters, less its `Pass`, and with hyphens.
const REGULAR: &str = "adce aggressive-instcombine alignment-from-assumptions alloc-token \
    annotation-remarks annotation2metadata bdce break-crit-edges called-value-propagation \
    callsite-splitting cg-profile codegenprepare constraint-elimination coro-annotation-elide \
    coro-cleanup coro-early coro-elide coro-split dce dfa-jump-threading div-rem-pairs \
    drop-unnecessary-assumes dse early-cse fix-irreducible flatten-cfg float2int globaldce globalopt \
    gvn gvn-hoist gvn-sink infer-alignment inject-tli-mappings instcombine instsimplify internalize \
    ipsccp jump-threading lcssa libcalls-shrinkwrap licm loop-deletion loop-distribute loop-flatten \
    loop-instsimplify loop-interchange loop-rotate loop-simplify loop-simplifycfg loop-sink \
    loop-unroll loop-vectorize lower-constant-intrinsics lower-switch memcpyopt move-auto-init \
    name-anon-globals newgvn openmp-opt openmp-opt-cgscc reassociate recompute-globalsaa reg2mem \
    rel-lookup-table-converter sccp simple-loop-unswitch simplifycfg slp-vectorizer \
    speculative-execution sroa structurizecfg tailcallelim vector-combine";

const IRREGULAR: [(&str, &str); 27] = [
    ("AlwaysInliner", "always-inline"),
    ("ArgumentPromotion", "argpromotion"),
    ("ConstantMerge", "constmerge"),
    ("ControlHeightReduction", "chr"),
    ("CorrelatedValuePropagation", "correlated-propagation"),
    ("DeadArgumentElimination", "deadargelim"),
    ("EliminateAvailableExternally", "elim-avail-extern"),
    ("EntryExitInstrumenter", "ee-instrument"),
    ("ForceFunctionAttrs", "forceattrs"),
    ("IndVarSimplify", "indvars"),
    ("InferFunctionAttrs", "inferattrs"),
    ("Inliner", "inline"),
    ("InstSimplifier", "instsimplify"),
    ("LoopFullUnroll", "loop-unroll-full"),
    ("LoopIdiomRecognize", "loop-idiom"),
    ("LoopLoadElimination", "loop-load-elim"),
    ("LoopStrengthReduce", "loop-reduce"),
    ("LowerExpectIntrinsic", "lower-expect"),
    ("MemProfRemoveInfo", "memprof-remove-attributes"),
    ("MergeFunctions", "mergefunc"),
    ("MergedLoadStoreMotion", "mldst-motion"),
    ("PostOrderFunctionAttrs", "function-attrs"),
    ("Promote", "mem2reg"),
    ("ReversePostOrderFunctionAttrs", "rpo-function-attrs"),
    ("Simplify the CFG", "simplifycfg"),
    ("UnifyFunctionExitNodes", "mergereturn"),
    ("WarnMissedTransformations", "transform-warning"),
];

/// A pass that is not known here, such as one of a fork, keeps its title.
pub fn name_of(title: &str) -> &str {
    let class = title.trim_start_matches("llvm::").trim_end_matches("Pass");
    let spells_it = |name: &&str| {
        let letters = name.bytes().filter(|&letter| letter != b'-');
        letters.eq(class.bytes().map(|letter| letter.to_ascii_lowercase()))
    };
    let irregular = IRREGULAR.iter().find(|(known, _)| *known == class).map(|(_, name)| *name);
    irregular.or_else(|| REGULAR.split(' ').find(spells_it)).unwrap_or(title)
}
